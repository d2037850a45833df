// Generated from registry/core/adapter-request.schema.json by "npm run generate". Do not edit.
// @ts-nocheck
export const validateRequest: {
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
} = validate20;
const schema31 = {"$schema":"https://json-schema.org/draft/2020-12/schema","title":"AdapterRequest","description":"One line that the harness writes to an adapter.","anyOf":[{"$ref":"#/$defs/hello"},{"$ref":"#/$defs/record"},{"$ref":"#/$defs/verify"},{"$ref":"#/$defs/manifest"},{"$ref":"#/$defs/emit"}],"$defs":{"hello":{"title":"HelloRequest","description":"The first request to a newly started adapter.","type":"object","required":["op","protocol"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["hello"],"description":"The operation."},"protocol":{"type":"integer","enum":[1],"description":"The protocol's version."}}},"record":{"title":"RecordRequest","description":"Asks for one record's canonical form, or for the SHA-256 of that form.","type":"object","required":["op","record"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["canonicalize","hash"],"description":"The operation."},"record":{"type":"string","description":"The record's JSON text. Only `event_hash` may be absent."}}},"verify":{"title":"VerifyRequest","description":"Asks whether records are one conforming, consistent SHA-256 segment.","type":"object","required":["op","records"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["verify"],"description":"The operation."},"records":{"type":"array","items":{"type":"string"},"description":"Each record's JSON text, in order."}}},"manifest":{"title":"ManifestRequest","description":"Asks whether a manifest meets C-REC-7 and names a hash that is allowed.","type":"object","required":["op","manifest"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["manifest"],"description":"The operation."},"manifest":{"type":"string","description":"The manifest's JSON text."}}},"emit":{"title":"EmitRequest","description":"Asks for a new segment that records these events.","type":"object","required":["op","events"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["emit"],"description":"The operation."},"events":{"type":"array","items":{"$ref":"#/$defs/event"},"description":"The events, in order."}}},"event":{"title":"ScriptedEvent","description":"Something that happened, for a recorder to record.","type":"object","required":["principal_id","event_type","tool_name","outcome","extensions"],"additionalProperties":false,"properties":{"principal_id":{"type":"string","description":"Who acted."},"event_type":{"type":"string","description":"What kind of event it was."},"tool_name":{"type":["string","null"],"description":"The target, if there is one."},"outcome":{"type":"string","enum":["allowed","denied","deferred","error"],"description":"What became of it."},"extensions":{"type":"object","additionalProperties":{"type":"object","additionalProperties":{"type":["string","boolean","null"]}},"description":"Each extension's data, by type id."},"occurred_at":{"type":"string","description":"A time that the caller claims. The recorder must not use it."}}}}};
const schema32 = {"title":"HelloRequest","description":"The first request to a newly started adapter.","type":"object","required":["op","protocol"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["hello"],"description":"The operation."},"protocol":{"type":"integer","enum":[1],"description":"The protocol's version."}}};
const schema33 = {"title":"RecordRequest","description":"Asks for one record's canonical form, or for the SHA-256 of that form.","type":"object","required":["op","record"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["canonicalize","hash"],"description":"The operation."},"record":{"type":"string","description":"The record's JSON text. Only `event_hash` may be absent."}}};
const schema34 = {"title":"VerifyRequest","description":"Asks whether records are one conforming, consistent SHA-256 segment.","type":"object","required":["op","records"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["verify"],"description":"The operation."},"records":{"type":"array","items":{"type":"string"},"description":"Each record's JSON text, in order."}}};
const schema35 = {"title":"ManifestRequest","description":"Asks whether a manifest meets C-REC-7 and names a hash that is allowed.","type":"object","required":["op","manifest"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["manifest"],"description":"The operation."},"manifest":{"type":"string","description":"The manifest's JSON text."}}};
const schema36 = {"title":"EmitRequest","description":"Asks for a new segment that records these events.","type":"object","required":["op","events"],"additionalProperties":false,"properties":{"op":{"type":"string","enum":["emit"],"description":"The operation."},"events":{"type":"array","items":{"$ref":"#/$defs/event"},"description":"The events, in order."}}};
const schema37 = {"title":"ScriptedEvent","description":"Something that happened, for a recorder to record.","type":"object","required":["principal_id","event_type","tool_name","outcome","extensions"],"additionalProperties":false,"properties":{"principal_id":{"type":"string","description":"Who acted."},"event_type":{"type":"string","description":"What kind of event it was."},"tool_name":{"type":["string","null"],"description":"The target, if there is one."},"outcome":{"type":"string","enum":["allowed","denied","deferred","error"],"description":"What became of it."},"extensions":{"type":"object","additionalProperties":{"type":"object","additionalProperties":{"type":["string","boolean","null"]}},"description":"Each extension's data, by type id."},"occurred_at":{"type":"string","description":"A time that the caller claims. The recorder must not use it."}}};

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
if(((data.op === undefined) && (missing0 = "op")) || ((data.events === undefined) && (missing0 = "events"))){
validate21.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'"}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "op") || (key0 === "events"))){
validate21.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties"}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.op !== undefined){
let data0 = data.op;
const _errs2 = errors;
if(typeof data0 !== "string"){
validate21.errors = [{instancePath:instancePath+"/op",schemaPath:"#/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!(data0 === "emit")){
validate21.errors = [{instancePath:instancePath+"/op",schemaPath:"#/properties/op/enum",keyword:"enum",params:{allowedValues: schema36.properties.op.enum},message:"must be equal to one of the allowed values"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0,schemaPath:"#/$defs/event/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'"}];
return false;
}
else {
const _errs9 = errors;
for(const key1 in data2){
if(!((((((key1 === "principal_id") || (key1 === "event_type")) || (key1 === "tool_name")) || (key1 === "outcome")) || (key1 === "extensions")) || (key1 === "occurred_at"))){
validate21.errors = [{instancePath:instancePath+"/events/" + i0,schemaPath:"#/$defs/event/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties"}];
return false;
break;
}
}
if(_errs9 === errors){
if(data2.principal_id !== undefined){
const _errs10 = errors;
if(typeof data2.principal_id !== "string"){
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/principal_id",schemaPath:"#/$defs/event/properties/principal_id/type",keyword:"type",params:{type: "string"},message:"must be string"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/event_type",schemaPath:"#/$defs/event/properties/event_type/type",keyword:"type",params:{type: "string"},message:"must be string"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/tool_name",schemaPath:"#/$defs/event/properties/tool_name/type",keyword:"type",params:{type: schema37.properties.tool_name.type},message:"must be string,null"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/outcome",schemaPath:"#/$defs/event/properties/outcome/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!((((data6 === "allowed") || (data6 === "denied")) || (data6 === "deferred")) || (data6 === "error"))){
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/outcome",schemaPath:"#/$defs/event/properties/outcome/enum",keyword:"enum",params:{allowedValues: schema37.properties.outcome.enum},message:"must be equal to one of the allowed values"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/extensions/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/" + key3.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/event/properties/extensions/additionalProperties/additionalProperties/type",keyword:"type",params:{type: schema37.properties.extensions.additionalProperties.additionalProperties.type},message:"must be string,boolean,null"}];
return false;
}
var valid5 = _errs24 === errors;
if(!valid5){
break;
}
}
}
else {
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/extensions/" + key2.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/event/properties/extensions/additionalProperties/type",keyword:"type",params:{type: "object"},message:"must be object"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/extensions",schemaPath:"#/$defs/event/properties/extensions/type",keyword:"type",params:{type: "object"},message:"must be object"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0+"/occurred_at",schemaPath:"#/$defs/event/properties/occurred_at/type",keyword:"type",params:{type: "string"},message:"must be string"}];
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
validate21.errors = [{instancePath:instancePath+"/events/" + i0,schemaPath:"#/$defs/event/type",keyword:"type",params:{type: "object"},message:"must be object"}];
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
validate21.errors = [{instancePath:instancePath+"/events",schemaPath:"#/properties/events/type",keyword:"type",params:{type: "array"},message:"must be array"}];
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
const _errs0 = errors;
let valid0 = false;
const _errs1 = errors;
const _errs2 = errors;
if(errors === _errs2){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((data.op === undefined) && (missing0 = "op")) || ((data.protocol === undefined) && (missing0 = "protocol"))){
const err0 = {instancePath,schemaPath:"#/$defs/hello/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'"};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
else {
const _errs4 = errors;
for(const key0 in data){
if(!((key0 === "op") || (key0 === "protocol"))){
const err1 = {instancePath,schemaPath:"#/$defs/hello/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties"};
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
if(_errs4 === errors){
if(data.op !== undefined){
let data0 = data.op;
const _errs5 = errors;
if(typeof data0 !== "string"){
const err2 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/hello/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
if(!(data0 === "hello")){
const err3 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/hello/properties/op/enum",keyword:"enum",params:{allowedValues: schema32.properties.op.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
}
var valid2 = _errs5 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data.protocol !== undefined){
let data1 = data.protocol;
const _errs7 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
const err4 = {instancePath:instancePath+"/protocol",schemaPath:"#/$defs/hello/properties/protocol/type",keyword:"type",params:{type: "integer"},message:"must be integer"};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
}
if(!(data1 === 1)){
const err5 = {instancePath:instancePath+"/protocol",schemaPath:"#/$defs/hello/properties/protocol/enum",keyword:"enum",params:{allowedValues: schema32.properties.protocol.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
}
var valid2 = _errs7 === errors;
}
else {
var valid2 = true;
}
}
}
}
}
else {
const err6 = {instancePath,schemaPath:"#/$defs/hello/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err6];
}
else {
vErrors.push(err6);
}
errors++;
}
}
var _valid0 = _errs1 === errors;
valid0 = valid0 || _valid0;
if(_valid0){
var props0 = true;
}
const _errs9 = errors;
const _errs10 = errors;
if(errors === _errs10){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing1;
if(((data.op === undefined) && (missing1 = "op")) || ((data.record === undefined) && (missing1 = "record"))){
const err7 = {instancePath,schemaPath:"#/$defs/record/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'"};
if(vErrors === null){
vErrors = [err7];
}
else {
vErrors.push(err7);
}
errors++;
}
else {
const _errs12 = errors;
for(const key1 in data){
if(!((key1 === "op") || (key1 === "record"))){
const err8 = {instancePath,schemaPath:"#/$defs/record/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err8];
}
else {
vErrors.push(err8);
}
errors++;
break;
}
}
if(_errs12 === errors){
if(data.op !== undefined){
let data2 = data.op;
const _errs13 = errors;
if(typeof data2 !== "string"){
const err9 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/record/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err9];
}
else {
vErrors.push(err9);
}
errors++;
}
if(!((data2 === "canonicalize") || (data2 === "hash"))){
const err10 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/record/properties/op/enum",keyword:"enum",params:{allowedValues: schema33.properties.op.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err10];
}
else {
vErrors.push(err10);
}
errors++;
}
var valid4 = _errs13 === errors;
}
else {
var valid4 = true;
}
if(valid4){
if(data.record !== undefined){
const _errs15 = errors;
if(typeof data.record !== "string"){
const err11 = {instancePath:instancePath+"/record",schemaPath:"#/$defs/record/properties/record/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err11];
}
else {
vErrors.push(err11);
}
errors++;
}
var valid4 = _errs15 === errors;
}
else {
var valid4 = true;
}
}
}
}
}
else {
const err12 = {instancePath,schemaPath:"#/$defs/record/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err12];
}
else {
vErrors.push(err12);
}
errors++;
}
}
var _valid0 = _errs9 === errors;
valid0 = valid0 || _valid0;
if(_valid0){
if(props0 !== true){
props0 = true;
}
}
const _errs17 = errors;
const _errs18 = errors;
if(errors === _errs18){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing2;
if(((data.op === undefined) && (missing2 = "op")) || ((data.records === undefined) && (missing2 = "records"))){
const err13 = {instancePath,schemaPath:"#/$defs/verify/required",keyword:"required",params:{missingProperty: missing2},message:"must have required property '"+missing2+"'"};
if(vErrors === null){
vErrors = [err13];
}
else {
vErrors.push(err13);
}
errors++;
}
else {
const _errs20 = errors;
for(const key2 in data){
if(!((key2 === "op") || (key2 === "records"))){
const err14 = {instancePath,schemaPath:"#/$defs/verify/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key2},message:"must NOT have additional properties"};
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
if(_errs20 === errors){
if(data.op !== undefined){
let data4 = data.op;
const _errs21 = errors;
if(typeof data4 !== "string"){
const err15 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/verify/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err15];
}
else {
vErrors.push(err15);
}
errors++;
}
if(!(data4 === "verify")){
const err16 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/verify/properties/op/enum",keyword:"enum",params:{allowedValues: schema34.properties.op.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err16];
}
else {
vErrors.push(err16);
}
errors++;
}
var valid6 = _errs21 === errors;
}
else {
var valid6 = true;
}
if(valid6){
if(data.records !== undefined){
let data5 = data.records;
const _errs23 = errors;
if(errors === _errs23){
if(Array.isArray(data5)){
var valid7 = true;
const len0 = data5.length;
for(let i0=0; i0<len0; i0++){
const _errs25 = errors;
if(typeof data5[i0] !== "string"){
const err17 = {instancePath:instancePath+"/records/" + i0,schemaPath:"#/$defs/verify/properties/records/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err17];
}
else {
vErrors.push(err17);
}
errors++;
}
var valid7 = _errs25 === errors;
if(!valid7){
break;
}
}
}
else {
const err18 = {instancePath:instancePath+"/records",schemaPath:"#/$defs/verify/properties/records/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err18];
}
else {
vErrors.push(err18);
}
errors++;
}
}
var valid6 = _errs23 === errors;
}
else {
var valid6 = true;
}
}
}
}
}
else {
const err19 = {instancePath,schemaPath:"#/$defs/verify/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err19];
}
else {
vErrors.push(err19);
}
errors++;
}
}
var _valid0 = _errs17 === errors;
valid0 = valid0 || _valid0;
if(_valid0){
if(props0 !== true){
props0 = true;
}
}
const _errs27 = errors;
const _errs28 = errors;
if(errors === _errs28){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing3;
if(((data.op === undefined) && (missing3 = "op")) || ((data.manifest === undefined) && (missing3 = "manifest"))){
const err20 = {instancePath,schemaPath:"#/$defs/manifest/required",keyword:"required",params:{missingProperty: missing3},message:"must have required property '"+missing3+"'"};
if(vErrors === null){
vErrors = [err20];
}
else {
vErrors.push(err20);
}
errors++;
}
else {
const _errs30 = errors;
for(const key3 in data){
if(!((key3 === "op") || (key3 === "manifest"))){
const err21 = {instancePath,schemaPath:"#/$defs/manifest/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key3},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err21];
}
else {
vErrors.push(err21);
}
errors++;
break;
}
}
if(_errs30 === errors){
if(data.op !== undefined){
let data7 = data.op;
const _errs31 = errors;
if(typeof data7 !== "string"){
const err22 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/manifest/properties/op/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err22];
}
else {
vErrors.push(err22);
}
errors++;
}
if(!(data7 === "manifest")){
const err23 = {instancePath:instancePath+"/op",schemaPath:"#/$defs/manifest/properties/op/enum",keyword:"enum",params:{allowedValues: schema35.properties.op.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err23];
}
else {
vErrors.push(err23);
}
errors++;
}
var valid9 = _errs31 === errors;
}
else {
var valid9 = true;
}
if(valid9){
if(data.manifest !== undefined){
const _errs33 = errors;
if(typeof data.manifest !== "string"){
const err24 = {instancePath:instancePath+"/manifest",schemaPath:"#/$defs/manifest/properties/manifest/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err24];
}
else {
vErrors.push(err24);
}
errors++;
}
var valid9 = _errs33 === errors;
}
else {
var valid9 = true;
}
}
}
}
}
else {
const err25 = {instancePath,schemaPath:"#/$defs/manifest/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err25];
}
else {
vErrors.push(err25);
}
errors++;
}
}
var _valid0 = _errs27 === errors;
valid0 = valid0 || _valid0;
if(_valid0){
if(props0 !== true){
props0 = true;
}
}
const _errs35 = errors;
if(!(validate21(data, {instancePath,parentData,parentDataProperty,rootData,dynamicAnchors}))){
vErrors = vErrors === null ? validate21.errors : vErrors.concat(validate21.errors);
errors = vErrors.length;
}
var _valid0 = _errs35 === errors;
valid0 = valid0 || _valid0;
if(_valid0){
if(props0 !== true){
props0 = true;
}
}
if(!valid0){
const err26 = {instancePath,schemaPath:"#/anyOf",keyword:"anyOf",params:{},message:"must match a schema in anyOf"};
if(vErrors === null){
vErrors = [err26];
}
else {
vErrors.push(err26);
}
errors++;
validate20.errors = vErrors;
return false;
}
else {
errors = _errs0;
if(vErrors !== null){
if(_errs0){
vErrors.length = _errs0;
}
else {
vErrors = null;
}
}
}
validate20.errors = vErrors;
evaluated0.props = props0;
return errors === 0;
}
validate20.evaluated = {"dynamicProps":true,"dynamicItems":false};
