// Generated from registry/core/vector.schema.json by "npm run generate". Do not edit.
// @ts-nocheck
export const validateVectorFile: {
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
} = validate20;
const schema31 = {"$schema":"https://json-schema.org/draft/2020-12/schema","title":"VectorFile","description":"A file of conformance vectors.","type":"object","required":["format","vectors"],"additionalProperties":false,"properties":{"$comment":{"type":"string","description":"Where the file came from."},"format":{"type":"integer","enum":[1],"description":"The version of this layout."},"entry":{"type":"object","additionalProperties":true,"description":"In an extension's file, the registry entry that its vectors come from."},"vectors":{"type":"array","minItems":1,"items":{"$ref":"#/$defs/vector"},"description":"The vectors."}},"$defs":{"vector":{"title":"Vector","description":"One request, and the answer that it should get.","type":"object","required":["id","requirement","rule","level","catches","extensions","request","expected"],"additionalProperties":false,"properties":{"id":{"type":"string","pattern":"^[!-~]+$","description":"A name that stays the same between releases."},"requirement":{"type":"string","enum":["C-REC-1","C-REC-2","C-REC-3","C-REC-4","C-REC-5","C-REC-6","C-REC-7"],"description":"The contract's conformance class."},"rule":{"type":"string","pattern":"^(?:REQ|RUL)-[1-7]\\.[0-9]+$","description":"The numbered requirement or ruling in spec/."},"level":{"type":"string","enum":["must","ruling"],"description":"`must` if the contract says so, `ruling` if only this project does."},"catches":{"type":"string","pattern":"\\S","description":"One sentence on the mistake that fails this vector."},"extensions":{"type":"array","items":{"type":"string"},"description":"The extensions that an implementation has to know for the vector to apply."},"request":{"anyOf":[{"$ref":"#/$defs/record"},{"$ref":"#/$defs/verify"},{"$ref":"#/$defs/manifest"},{"$ref":"#/$defs/emit"}],"description":"What the implementation is asked."},"expected":{"title":"Expected","description":"What it should answer.","type":"object","required":["ok"],"additionalProperties":false,"properties":{"ok":{"type":"boolean","description":"False if it should refuse."},"canonical":{"type":"string","description":"The canonical form."},"hash":{"type":"string","pattern":"^[0-9a-f]{64}$","description":"The hash."},"or_refusal":{"type":"boolean","description":"True if a refusal passes too, so that only a wrong answer fails."}}}}},"record":{"title":"RecordRequest","description":"Asks for one record's canonical form, or for the SHA-256 of that form.","type":"object","required":["op","record"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["canonicalize","hash"],"description":"The operation."},"record":{"type":"string","description":"The record's JSON text. Only `event_hash` may be absent."}}},"verify":{"title":"VerifyRequest","description":"Asks whether records are one conforming, consistent SHA-256 segment.","type":"object","required":["op","records"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["verify"],"description":"The operation."},"records":{"type":"array","items":{"type":"string"},"description":"Each record's JSON text, in order."}}},"manifest":{"title":"ManifestRequest","description":"Asks whether a manifest meets C-REC-7 and names a hash that is allowed.","type":"object","required":["op","manifest"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["manifest"],"description":"The operation."},"manifest":{"type":"string","description":"The manifest's JSON text."}}},"emit":{"title":"EmitRequest","description":"Asks for a new segment that records these events.","type":"object","required":["op","events"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["emit"],"description":"The operation."},"events":{"type":"array","items":{"$ref":"#/$defs/event"},"description":"The events, in order."}}},"event":{"title":"ScriptedEvent","description":"Something that happened, for a recorder to record.","type":"object","required":["principal_id","event_type","tool_name","outcome","extensions"],"additionalProperties":false,"properties":{"principal_id":{"type":"string","description":"Who acted."},"event_type":{"type":"string","description":"What kind of event it was."},"tool_name":{"type":["string","null"],"description":"The target, if there is one."},"outcome":{"type":"string","enum":["allowed","denied","deferred","error"],"description":"What became of it."},"extensions":{"type":"object","additionalProperties":{"type":"object","additionalProperties":{"type":["string","boolean","null"]}},"description":"Each extension's data, by type id."},"occurred_at":{"type":"string","description":"A time that the caller claims. The recorder must not use it."}}}}};
const schema32 = {"title":"Vector","description":"One request, and the answer that it should get.","type":"object","required":["id","requirement","rule","level","catches","extensions","request","expected"],"additionalProperties":false,"properties":{"id":{"type":"string","pattern":"^[!-~]+$","description":"A name that stays the same between releases."},"requirement":{"type":"string","enum":["C-REC-1","C-REC-2","C-REC-3","C-REC-4","C-REC-5","C-REC-6","C-REC-7"],"description":"The contract's conformance class."},"rule":{"type":"string","pattern":"^(?:REQ|RUL)-[1-7]\\.[0-9]+$","description":"The numbered requirement or ruling in spec/."},"level":{"type":"string","enum":["must","ruling"],"description":"`must` if the contract says so, `ruling` if only this project does."},"catches":{"type":"string","pattern":"\\S","description":"One sentence on the mistake that fails this vector."},"extensions":{"type":"array","items":{"type":"string"},"description":"The extensions that an implementation has to know for the vector to apply."},"request":{"anyOf":[{"$ref":"#/$defs/record"},{"$ref":"#/$defs/verify"},{"$ref":"#/$defs/manifest"},{"$ref":"#/$defs/emit"}],"description":"What the implementation is asked."},"expected":{"title":"Expected","description":"What it should answer.","type":"object","required":["ok"],"additionalProperties":false,"properties":{"ok":{"type":"boolean","description":"False if it should refuse."},"canonical":{"type":"string","description":"The canonical form."},"hash":{"type":"string","pattern":"^[0-9a-f]{64}$","description":"The hash."},"or_refusal":{"type":"boolean","description":"True if a refusal passes too, so that only a wrong answer fails."}}}}};
const schema33 = {"title":"RecordRequest","description":"Asks for one record's canonical form, or for the SHA-256 of that form.","type":"object","required":["op","record"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["canonicalize","hash"],"description":"The operation."},"record":{"type":"string","description":"The record's JSON text. Only `event_hash` may be absent."}}};
const schema34 = {"title":"VerifyRequest","description":"Asks whether records are one conforming, consistent SHA-256 segment.","type":"object","required":["op","records"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["verify"],"description":"The operation."},"records":{"type":"array","items":{"type":"string"},"description":"Each record's JSON text, in order."}}};
const schema35 = {"title":"ManifestRequest","description":"Asks whether a manifest meets C-REC-7 and names a hash that is allowed.","type":"object","required":["op","manifest"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["manifest"],"description":"The operation."},"manifest":{"type":"string","description":"The manifest's JSON text."}}};
const pattern4 = new RegExp("^[!-~]+$", "u");
const pattern5 = new RegExp("^(?:REQ|RUL)-[1-7]\\.[0-9]+$", "u");
const pattern6 = new RegExp("\\S", "u");
const pattern7 = new RegExp("^[0-9a-f]{64}$", "u");
const schema36 = {"title":"EmitRequest","description":"Asks for a new segment that records these events.","type":"object","required":["op","events"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["emit"],"description":"The operation."},"events":{"type":"array","items":{"$ref":"#/$defs/event"},"description":"The events, in order."}}};
const schema37 = {"title":"ScriptedEvent","description":"Something that happened, for a recorder to record.","type":"object","required":["principal_id","event_type","tool_name","outcome","extensions"],"additionalProperties":false,"properties":{"principal_id":{"type":"string","description":"Who acted."},"event_type":{"type":"string","description":"What kind of event it was."},"tool_name":{"type":["string","null"],"description":"The target, if there is one."},"outcome":{"type":"string","enum":["allowed","denied","deferred","error"],"description":"What became of it."},"extensions":{"type":"object","additionalProperties":{"type":"object","additionalProperties":{"type":["string","boolean","null"]}},"description":"Each extension's data, by type id."},"occurred_at":{"type":"string","description":"A time that the caller claims. The recorder must not use it."}}};

function validate22(data, {instancePath="", parentData, parentDataProperty, rootData=data, dynamicAnchors={}}={}){
let vErrors = null;
let errors = 0;
const evaluated0 = validate22.evaluated;
if(evaluated0.dynamicProps){
evaluated0.props = undefined;
}
if(evaluated0.dynamicItems){
evaluated0.items = undefined;
}
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((data.op === undefined) && (missing0 = "op")) || ((data.events === undefined) && (missing0 = "events"))){
validate22.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'"}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "op") || (key0 === "events"))){
validate22.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties"}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.op !== undefined){
let data0 = data.op;
const _errs2 = errors;
if(typeof data0 !== "string"){
validate22.errors = [{instancePath:instancePath+"/op",schemaPath:"#/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!(data0 === "emit")){
validate22.errors = [{instancePath:instancePath+"/op",schemaPath:"#/properties/op/enum",keyword:"enum",params:{allowedValues: schema36.properties.op.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.events !== undefined){
let data1 = data.events;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
let data2 = data1[i0];
const _errs6 = errors;
const _errs7 = errors;
if(errors === _errs7){
if(data2 && typeof data2 == "object" && !Array.isArray(data2)){
let missing1;
if((((((data2.principal_id === undefined) && (missing1 = "principal_id")) || ((data2.event_type === undefined) && (missing1 = "event_type"))) || ((data2.tool_name === undefined) && (missing1 = "tool_name"))) || ((data2.outcome === undefined) && (missing1 = "outcome"))) || ((data2.extensions === undefined) && (missing1 = "extensions"))){
validate22.errors = [{instancePath:instancePath+"/events/" + i0,schemaPath:"#/$defs/event/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'"}];
return false;
}
else {
const _errs9 = errors;
for(const key1 in data2){
if(!((((((key1 === "principal_id") || (key1 === "event_type")) || (key1 === "tool_name")) || (key1 === "outcome")) || (key1 === "extensions")) || (key1 === "occurred_at"))){
validate22.errors = [{instancePath:instancePath+"/events/" + i0,schemaPath:"#/$defs/event/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties"}];
return false;
break;
}
}
if(_errs9 === errors){
if(data2.principal_id !== undefined){
const _errs10 = errors;
if(typeof data2.principal_id !== "string"){
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/principal_id",schemaPath:"#/$defs/event/properties/principal_id/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs10 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data2.event_type !== undefined){
const _errs12 = errors;
if(typeof data2.event_type !== "string"){
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/event_type",schemaPath:"#/$defs/event/properties/event_type/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs12 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data2.tool_name !== undefined){
let data5 = data2.tool_name;
const _errs14 = errors;
if((typeof data5 !== "string") && (data5 !== null)){
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/tool_name",schemaPath:"#/$defs/event/properties/tool_name/type",keyword:"type",params:{type: schema37.properties.tool_name.type},message:"must be string,null"}];
return false;
}
var valid3 = _errs14 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data2.outcome !== undefined){
let data6 = data2.outcome;
const _errs16 = errors;
if(typeof data6 !== "string"){
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/outcome",schemaPath:"#/$defs/event/properties/outcome/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!((((data6 === "allowed") || (data6 === "denied")) || (data6 === "deferred")) || (data6 === "error"))){
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/outcome",schemaPath:"#/$defs/event/properties/outcome/enum",keyword:"enum",params:{allowedValues: schema37.properties.outcome.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid3 = _errs16 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data2.extensions !== undefined){
let data7 = data2.extensions;
const _errs18 = errors;
if(errors === _errs18){
if(data7 && typeof data7 == "object" && !Array.isArray(data7)){
for(const key2 in data7){
let data8 = data7[key2];
const _errs21 = errors;
if(errors === _errs21){
if(data8 && typeof data8 == "object" && !Array.isArray(data8)){
for(const key3 in data8){
let data9 = data8[key3];
const _errs24 = errors;
if(((typeof data9 !== "string") && (typeof data9 !== "boolean")) && (data9 !== null)){
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/extensions/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/" + key3.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/event/properties/extensions/additionalProperties/additionalProperties/type",keyword:"type",params:{type: schema37.properties.extensions.additionalProperties.additionalProperties.type},message:"must be string,boolean,null"}];
return false;
}
var valid5 = _errs24 === errors;
if(!valid5){
break;
}
}
}
else {
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/extensions/" + key2.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/event/properties/extensions/additionalProperties/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
var valid4 = _errs21 === errors;
if(!valid4){
break;
}
}
}
else {
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/extensions",schemaPath:"#/$defs/event/properties/extensions/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
var valid3 = _errs18 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data2.occurred_at !== undefined){
const _errs26 = errors;
if(typeof data2.occurred_at !== "string"){
validate22.errors = [{instancePath:instancePath+"/events/" + i0+"/occurred_at",schemaPath:"#/$defs/event/properties/occurred_at/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs26 === errors;
}
else {
var valid3 = true;
}
}
}
}
}
}
}
}
}
else {
validate22.errors = [{instancePath:instancePath+"/events/" + i0,schemaPath:"#/$defs/event/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
else {
validate22.errors = [{instancePath:instancePath+"/events",schemaPath:"#/properties/events/type",keyword:"type",params:{type: "array"},message:"must be array"}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate22.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
validate22.errors = vErrors;
return errors === 0;
}
validate22.evaluated = {"props":true,"dynamicProps":false,"dynamicItems":false};


function validate21(data, {instancePath="", parentData, parentDataProperty, rootData=data, dynamicAnchors={}}={}){
let vErrors = null;
let errors = 0;
const evaluated0 = validate21.evaluated;
if(evaluated0.dynamicProps){
evaluated0.props = undefined;
}
if(evaluated0.dynamicItems){
evaluated0.items = undefined;
}
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((((((((data.id === undefined) && (missing0 = "id")) || ((data.requirement === undefined) && (missing0 = "requirement"))) || ((data.rule === undefined) && (missing0 = "rule"))) || ((data.level === undefined) && (missing0 = "level"))) || ((data.catches === undefined) && (missing0 = "catches"))) || ((data.extensions === undefined) && (missing0 = "extensions"))) || ((data.request === undefined) && (missing0 = "request"))) || ((data.expected === undefined) && (missing0 = "expected"))){
validate21.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'"}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((((((key0 === "id") || (key0 === "requirement")) || (key0 === "rule")) || (key0 === "level")) || (key0 === "catches")) || (key0 === "extensions")) || (key0 === "request")) || (key0 === "expected"))){
validate21.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties"}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.id !== undefined){
let data0 = data.id;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(!pattern4.test(data0)){
validate21.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/pattern",keyword:"pattern",params:{pattern: "^[!-~]+$"},message:"must match pattern \""+"^[!-~]+$"+"\""}];
return false;
}
}
else {
validate21.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.requirement !== undefined){
let data1 = data.requirement;
const _errs4 = errors;
if(typeof data1 !== "string"){
validate21.errors = [{instancePath:instancePath+"/requirement",schemaPath:"#/properties/requirement/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!(((((((data1 === "C-REC-1") || (data1 === "C-REC-2")) || (data1 === "C-REC-3")) || (data1 === "C-REC-4")) || (data1 === "C-REC-5")) || (data1 === "C-REC-6")) || (data1 === "C-REC-7"))){
validate21.errors = [{instancePath:instancePath+"/requirement",schemaPath:"#/properties/requirement/enum",keyword:"enum",params:{allowedValues: schema32.properties.requirement.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.rule !== undefined){
let data2 = data.rule;
const _errs6 = errors;
if(errors === _errs6){
if(typeof data2 === "string"){
if(!pattern5.test(data2)){
validate21.errors = [{instancePath:instancePath+"/rule",schemaPath:"#/properties/rule/pattern",keyword:"pattern",params:{pattern: "^(?:REQ|RUL)-[1-7]\\.[0-9]+$"},message:"must match pattern \""+"^(?:REQ|RUL)-[1-7]\\.[0-9]+$"+"\""}];
return false;
}
}
else {
validate21.errors = [{instancePath:instancePath+"/rule",schemaPath:"#/properties/rule/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.level !== undefined){
let data3 = data.level;
const _errs8 = errors;
if(typeof data3 !== "string"){
validate21.errors = [{instancePath:instancePath+"/level",schemaPath:"#/properties/level/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!((data3 === "must") || (data3 === "ruling"))){
validate21.errors = [{instancePath:instancePath+"/level",schemaPath:"#/properties/level/enum",keyword:"enum",params:{allowedValues: schema32.properties.level.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.catches !== undefined){
let data4 = data.catches;
const _errs10 = errors;
if(errors === _errs10){
if(typeof data4 === "string"){
if(!pattern6.test(data4)){
validate21.errors = [{instancePath:instancePath+"/catches",schemaPath:"#/properties/catches/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""}];
return false;
}
}
else {
validate21.errors = [{instancePath:instancePath+"/catches",schemaPath:"#/properties/catches/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
}
var valid0 = _errs10 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.extensions !== undefined){
let data5 = data.extensions;
const _errs12 = errors;
if(errors === _errs12){
if(Array.isArray(data5)){
var valid1 = true;
const len0 = data5.length;
for(let i0=0; i0<len0; i0++){
const _errs14 = errors;
if(typeof data5[i0] !== "string"){
validate21.errors = [{instancePath:instancePath+"/extensions/" + i0,schemaPath:"#/properties/extensions/items/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid1 = _errs14 === errors;
if(!valid1){
break;
}
}
}
else {
validate21.errors = [{instancePath:instancePath+"/extensions",schemaPath:"#/properties/extensions/type",keyword:"type",params:{type: "array"},message:"must be array"}];
return false;
}
}
var valid0 = _errs12 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.request !== undefined){
let data7 = data.request;
const _errs16 = errors;
const _errs17 = errors;
let valid2 = false;
const _errs18 = errors;
const _errs19 = errors;
if(errors === _errs19){
if(data7 && typeof data7 == "object" && !Array.isArray(data7)){
let missing1;
if(((data7.op === undefined) && (missing1 = "op")) || ((data7.record === undefined) && (missing1 = "record"))){
const err0 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/record/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'"};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
else {
const _errs21 = errors;
for(const key1 in data7){
if(!((key1 === "op") || (key1 === "record"))){
const err1 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/record/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
break;
}
}
if(_errs21 === errors){
if(data7.op !== undefined){
let data8 = data7.op;
const _errs22 = errors;
if(typeof data8 !== "string"){
const err2 = {instancePath:instancePath+"/request/op",schemaPath:"#/$defs/record/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
if(!((data8 === "canonicalize") || (data8 === "hash"))){
const err3 = {instancePath:instancePath+"/request/op",schemaPath:"#/$defs/record/properties/op/enum",keyword:"enum",params:{allowedValues: schema33.properties.op.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
}
var valid4 = _errs22 === errors;
}
else {
var valid4 = true;
}
if(valid4){
if(data7.record !== undefined){
const _errs24 = errors;
if(typeof data7.record !== "string"){
const err4 = {instancePath:instancePath+"/request/record",schemaPath:"#/$defs/record/properties/record/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
}
var valid4 = _errs24 === errors;
}
else {
var valid4 = true;
}
}
}
}
}
else {
const err5 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/record/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
}
}
var _valid0 = _errs18 === errors;
valid2 = valid2 || _valid0;
if(_valid0){
var props0 = true;
}
const _errs26 = errors;
const _errs27 = errors;
if(errors === _errs27){
if(data7 && typeof data7 == "object" && !Array.isArray(data7)){
let missing2;
if(((data7.op === undefined) && (missing2 = "op")) || ((data7.records === undefined) && (missing2 = "records"))){
const err6 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/verify/required",keyword:"required",params:{missingProperty: missing2},message:"must have required property '"+missing2+"'"};
if(vErrors === null){
vErrors = [err6];
}
else {
vErrors.push(err6);
}
errors++;
}
else {
const _errs29 = errors;
for(const key2 in data7){
if(!((key2 === "op") || (key2 === "records"))){
const err7 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/verify/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key2},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err7];
}
else {
vErrors.push(err7);
}
errors++;
break;
}
}
if(_errs29 === errors){
if(data7.op !== undefined){
let data10 = data7.op;
const _errs30 = errors;
if(typeof data10 !== "string"){
const err8 = {instancePath:instancePath+"/request/op",schemaPath:"#/$defs/verify/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err8];
}
else {
vErrors.push(err8);
}
errors++;
}
if(!(data10 === "verify")){
const err9 = {instancePath:instancePath+"/request/op",schemaPath:"#/$defs/verify/properties/op/enum",keyword:"enum",params:{allowedValues: schema34.properties.op.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err9];
}
else {
vErrors.push(err9);
}
errors++;
}
var valid6 = _errs30 === errors;
}
else {
var valid6 = true;
}
if(valid6){
if(data7.records !== undefined){
let data11 = data7.records;
const _errs32 = errors;
if(errors === _errs32){
if(Array.isArray(data11)){
var valid7 = true;
const len1 = data11.length;
for(let i1=0; i1<len1; i1++){
const _errs34 = errors;
if(typeof data11[i1] !== "string"){
const err10 = {instancePath:instancePath+"/request/records/" + i1,schemaPath:"#/$defs/verify/properties/records/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err10];
}
else {
vErrors.push(err10);
}
errors++;
}
var valid7 = _errs34 === errors;
if(!valid7){
break;
}
}
}
else {
const err11 = {instancePath:instancePath+"/request/records",schemaPath:"#/$defs/verify/properties/records/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err11];
}
else {
vErrors.push(err11);
}
errors++;
}
}
var valid6 = _errs32 === errors;
}
else {
var valid6 = true;
}
}
}
}
}
else {
const err12 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/verify/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err12];
}
else {
vErrors.push(err12);
}
errors++;
}
}
var _valid0 = _errs26 === errors;
valid2 = valid2 || _valid0;
if(_valid0){
if(props0 !== true){
props0 = true;
}
}
const _errs36 = errors;
const _errs37 = errors;
if(errors === _errs37){
if(data7 && typeof data7 == "object" && !Array.isArray(data7)){
let missing3;
if(((data7.op === undefined) && (missing3 = "op")) || ((data7.manifest === undefined) && (missing3 = "manifest"))){
const err13 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/manifest/required",keyword:"required",params:{missingProperty: missing3},message:"must have required property '"+missing3+"'"};
if(vErrors === null){
vErrors = [err13];
}
else {
vErrors.push(err13);
}
errors++;
}
else {
const _errs39 = errors;
for(const key3 in data7){
if(!((key3 === "op") || (key3 === "manifest"))){
const err14 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/manifest/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key3},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err14];
}
else {
vErrors.push(err14);
}
errors++;
break;
}
}
if(_errs39 === errors){
if(data7.op !== undefined){
let data13 = data7.op;
const _errs40 = errors;
if(typeof data13 !== "string"){
const err15 = {instancePath:instancePath+"/request/op",schemaPath:"#/$defs/manifest/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err15];
}
else {
vErrors.push(err15);
}
errors++;
}
if(!(data13 === "manifest")){
const err16 = {instancePath:instancePath+"/request/op",schemaPath:"#/$defs/manifest/properties/op/enum",keyword:"enum",params:{allowedValues: schema35.properties.op.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err16];
}
else {
vErrors.push(err16);
}
errors++;
}
var valid9 = _errs40 === errors;
}
else {
var valid9 = true;
}
if(valid9){
if(data7.manifest !== undefined){
const _errs42 = errors;
if(typeof data7.manifest !== "string"){
const err17 = {instancePath:instancePath+"/request/manifest",schemaPath:"#/$defs/manifest/properties/manifest/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err17];
}
else {
vErrors.push(err17);
}
errors++;
}
var valid9 = _errs42 === errors;
}
else {
var valid9 = true;
}
}
}
}
}
else {
const err18 = {instancePath:instancePath+"/request",schemaPath:"#/$defs/manifest/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err18];
}
else {
vErrors.push(err18);
}
errors++;
}
}
var _valid0 = _errs36 === errors;
valid2 = valid2 || _valid0;
if(_valid0){
if(props0 !== true){
props0 = true;
}
}
const _errs44 = errors;
if(!(validate22(data7, {instancePath:instancePath+"/request",parentData:data,parentDataProperty:"request",rootData,dynamicAnchors}))){
vErrors = vErrors === null ? validate22.errors : vErrors.concat(validate22.errors);
errors = vErrors.length;
}
var _valid0 = _errs44 === errors;
valid2 = valid2 || _valid0;
if(_valid0){
if(props0 !== true){
props0 = true;
}
}
if(!valid2){
const err19 = {instancePath:instancePath+"/request",schemaPath:"#/properties/request/anyOf",keyword:"anyOf",params:{},message:"must match a schema in anyOf"};
if(vErrors === null){
vErrors = [err19];
}
else {
vErrors.push(err19);
}
errors++;
validate21.errors = vErrors;
return false;
}
else {
errors = _errs17;
if(vErrors !== null){
if(_errs17){
vErrors.length = _errs17;
}
else {
vErrors = null;
}
}
}
var valid0 = _errs16 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.expected !== undefined){
let data15 = data.expected;
const _errs45 = errors;
if(errors === _errs45){
if(data15 && typeof data15 == "object" && !Array.isArray(data15)){
let missing4;
if((data15.ok === undefined) && (missing4 = "ok")){
validate21.errors = [{instancePath:instancePath+"/expected",schemaPath:"#/properties/expected/required",keyword:"required",params:{missingProperty: missing4},message:"must have required property '"+missing4+"'"}];
return false;
}
else {
const _errs47 = errors;
for(const key4 in data15){
if(!((((key4 === "ok") || (key4 === "canonical")) || (key4 === "hash")) || (key4 === "or_refusal"))){
validate21.errors = [{instancePath:instancePath+"/expected",schemaPath:"#/properties/expected/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key4},message:"must NOT have additional properties"}];
return false;
break;
}
}
if(_errs47 === errors){
if(data15.ok !== undefined){
const _errs48 = errors;
if(typeof data15.ok !== "boolean"){
validate21.errors = [{instancePath:instancePath+"/expected/ok",schemaPath:"#/properties/expected/properties/ok/type",keyword:"type",params:{type: "boolean"},message:"must be boolean"}];
return false;
}
var valid10 = _errs48 === errors;
}
else {
var valid10 = true;
}
if(valid10){
if(data15.canonical !== undefined){
const _errs50 = errors;
if(typeof data15.canonical !== "string"){
validate21.errors = [{instancePath:instancePath+"/expected/canonical",schemaPath:"#/properties/expected/properties/canonical/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid10 = _errs50 === errors;
}
else {
var valid10 = true;
}
if(valid10){
if(data15.hash !== undefined){
let data18 = data15.hash;
const _errs52 = errors;
if(errors === _errs52){
if(typeof data18 === "string"){
if(!pattern7.test(data18)){
validate21.errors = [{instancePath:instancePath+"/expected/hash",schemaPath:"#/properties/expected/properties/hash/pattern",keyword:"pattern",params:{pattern: "^[0-9a-f]{64}$"},message:"must match pattern \""+"^[0-9a-f]{64}$"+"\""}];
return false;
}
}
else {
validate21.errors = [{instancePath:instancePath+"/expected/hash",schemaPath:"#/properties/expected/properties/hash/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
}
var valid10 = _errs52 === errors;
}
else {
var valid10 = true;
}
if(valid10){
if(data15.or_refusal !== undefined){
const _errs54 = errors;
if(typeof data15.or_refusal !== "boolean"){
validate21.errors = [{instancePath:instancePath+"/expected/or_refusal",schemaPath:"#/properties/expected/properties/or_refusal/type",keyword:"type",params:{type: "boolean"},message:"must be boolean"}];
return false;
}
var valid10 = _errs54 === errors;
}
else {
var valid10 = true;
}
}
}
}
}
}
}
else {
validate21.errors = [{instancePath:instancePath+"/expected",schemaPath:"#/properties/expected/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
var valid0 = _errs45 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
else {
validate21.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
validate21.errors = vErrors;
return errors === 0;
}
validate21.evaluated = {"props":true,"dynamicProps":false,"dynamicItems":false};


function validate20(data, {instancePath="", parentData, parentDataProperty, rootData=data, dynamicAnchors={}}={}){
let vErrors = null;
let errors = 0;
const evaluated0 = validate20.evaluated;
if(evaluated0.dynamicProps){
evaluated0.props = undefined;
}
if(evaluated0.dynamicItems){
evaluated0.items = undefined;
}
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((data.format === undefined) && (missing0 = "format")) || ((data.vectors === undefined) && (missing0 = "vectors"))){
validate20.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'"}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "$comment") || (key0 === "format")) || (key0 === "entry")) || (key0 === "vectors"))){
validate20.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties"}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.$comment !== undefined){
const _errs2 = errors;
if(typeof data.$comment !== "string"){
validate20.errors = [{instancePath:instancePath+"/$comment",schemaPath:"#/properties/%24comment/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.format !== undefined){
let data1 = data.format;
const _errs4 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate20.errors = [{instancePath:instancePath+"/format",schemaPath:"#/properties/format/type",keyword:"type",params:{type: "integer"},message:"must be integer"}];
return false;
}
if(!(data1 === 1)){
validate20.errors = [{instancePath:instancePath+"/format",schemaPath:"#/properties/format/enum",keyword:"enum",params:{allowedValues: schema31.properties.format.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.entry !== undefined){
let data2 = data.entry;
const _errs6 = errors;
if(errors === _errs6){
if(data2 && typeof data2 == "object" && !Array.isArray(data2)){
}
else {
validate20.errors = [{instancePath:instancePath+"/entry",schemaPath:"#/properties/entry/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.vectors !== undefined){
let data3 = data.vectors;
const _errs9 = errors;
if(errors === _errs9){
if(Array.isArray(data3)){
if(data3.length < 1){
validate20.errors = [{instancePath:instancePath+"/vectors",schemaPath:"#/properties/vectors/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"}];
return false;
}
else {
var valid1 = true;
const len0 = data3.length;
for(let i0=0; i0<len0; i0++){
const _errs11 = errors;
if(!(validate21(data3[i0], {instancePath:instancePath+"/vectors/" + i0,parentData:data3,parentDataProperty:i0,rootData,dynamicAnchors}))){
vErrors = vErrors === null ? validate21.errors : vErrors.concat(validate21.errors);
errors = vErrors.length;
}
var valid1 = _errs11 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate20.errors = [{instancePath:instancePath+"/vectors",schemaPath:"#/properties/vectors/type",keyword:"type",params:{type: "array"},message:"must be array"}];
return false;
}
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
else {
validate20.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
validate20.errors = vErrors;
return errors === 0;
}
validate20.evaluated = {"props":true,"dynamicProps":false,"dynamicItems":false};
