// Generated from registry/core/entry.schema.json by "npm run generate". Do not edit.
// @ts-nocheck
export const validateEntry: {
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
} = validate20;
const schema31 = {"$schema":"https://json-schema.org/draft/2020-12/schema","title":"ExtensionEntry","description":"An extension's registration: a JSON Schema of its data, plus `x-registration`.","type":"object","required":["title","description","type","properties","examples","x-registration"],"additionalProperties":false,"properties":{"$schema":{"type":"string","enum":["https://json-schema.org/draft/2020-12/schema"],"description":"The dialect of JSON Schema."},"$comment":{"type":"string","description":"A note for those who maintain the entry."},"title":{"type":"string","pattern":"\\S","description":"The extension's name, for people."},"description":{"type":"string","pattern":"\\S","description":"What the extension records."},"type":{"type":"string","enum":["object"],"description":"An extension's data is always an object."},"required":{"type":"array","items":{"type":"string"},"uniqueItems":true,"description":"The fields that every record must carry."},"dependentRequired":{"type":"object","additionalProperties":{"type":"array","items":{"type":"string"},"uniqueItems":true},"description":"For a field, the other fields that a record must carry with it. A null counts as present."},"properties":{"type":"object","maxProperties":256,"additionalProperties":{"$ref":"#/$defs/field"},"description":"The fields, by name."},"examples":{"type":"array","minItems":1,"items":{"type":"object","additionalProperties":true},"description":"Valid data. Tests and vectors are made from these."},"x-registration":{"type":"object","required":["type","status","reference","eventTypes"],"additionalProperties":false,"properties":{"type":{"type":"string","maxLength":64,"pattern":"^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$","description":"The type id: the key of this data in a record's `extensions`."},"status":{"type":"string","enum":["provisional","registered","deprecated"],"description":"How settled the registration is. A verdict that rests on a provisional type says so."},"reference":{"type":"string","pattern":"\\S","description":"Where the extension is specified, usually a URL."},"eventTypes":{"type":"object","minProperties":1,"additionalProperties":{"type":"string","pattern":"\\S"},"description":"Each `event_type` that the extension knows, and when it is recorded."},"outcomeBinding":{"$ref":"#/$defs/binding"},"outcomeBindings":{"type":"array","items":{"$ref":"#/$defs/binding"},"description":"Several bindings. All of them must hold, and so must `outcomeBinding`."}},"description":"What JSON Schema has no keyword for."}},"$defs":{"field":{"title":"FieldSchema","description":"One field: a string or a boolean, nullable or not.","type":"object","required":["type","description"],"additionalProperties":false,"properties":{"type":{"description":"`string` or `boolean`, alone or in a list with `null`.","if":{"type":"array"},"then":{"type":"array","minItems":1,"uniqueItems":true,"items":{"type":"string","enum":["string","boolean","null"]}},"else":{"enum":["string","boolean"]}},"description":{"type":"string","pattern":"\\S","description":"What the field holds."},"$comment":{"type":"string","description":"A note for those who maintain the entry."},"enum":{"type":"array","minItems":1,"items":{"type":["string","boolean","null"]},"description":"The only values allowed. That of a nullable field lists null too."},"pattern":{"type":"string","maxLength":1024,"description":"A regular expression, in Unicode mode, that must match somewhere in a string."},"minLength":{"type":"integer","minimum":0,"description":"The fewest code points in a string."},"maxLength":{"type":"integer","minimum":0,"description":"The most code points in a string."},"format":{"type":"string","enum":["timestamp","digest","string-set","word-set","uri"],"description":"A named encoding that a string must follow."}}},"binding":{"title":"BindingSchema","type":"object","required":["field","values"],"additionalProperties":false,"properties":{"field":{"type":"string","description":"The field that holds the decision."},"values":{"type":"object","additionalProperties":{"type":"array","minItems":1,"items":{"type":"string","enum":["allowed","denied","deferred","error"]}},"description":"The outcomes that go with each value. A boolean is listed as `true` or `false`."},"otherwise":{"type":"array","minItems":1,"items":{"type":"string","enum":["allowed","denied","deferred","error"]},"description":"The outcomes that go with any other value. Without it, another value binds nothing."}},"description":"How one field's value limits the record's `outcome`."}}};
const schema32 = {"title":"FieldSchema","description":"One field: a string or a boolean, nullable or not.","type":"object","required":["type","description"],"additionalProperties":false,"properties":{"type":{"description":"`string` or `boolean`, alone or in a list with `null`.","if":{"type":"array"},"then":{"type":"array","minItems":1,"uniqueItems":true,"items":{"type":"string","enum":["string","boolean","null"]}},"else":{"enum":["string","boolean"]}},"description":{"type":"string","pattern":"\\S","description":"What the field holds."},"$comment":{"type":"string","description":"A note for those who maintain the entry."},"enum":{"type":"array","minItems":1,"items":{"type":["string","boolean","null"]},"description":"The only values allowed. That of a nullable field lists null too."},"pattern":{"type":"string","maxLength":1024,"description":"A regular expression, in Unicode mode, that must match somewhere in a string."},"minLength":{"type":"integer","minimum":0,"description":"The fewest code points in a string."},"maxLength":{"type":"integer","minimum":0,"description":"The most code points in a string."},"format":{"type":"string","enum":["timestamp","digest","string-set","word-set","uri"],"description":"A named encoding that a string must follow."}}};
const schema33 = {"title":"BindingSchema","type":"object","required":["field","values"],"additionalProperties":false,"properties":{"field":{"type":"string","description":"The field that holds the decision."},"values":{"type":"object","additionalProperties":{"type":"array","minItems":1,"items":{"type":"string","enum":["allowed","denied","deferred","error"]}},"description":"The outcomes that go with each value. A boolean is listed as `true` or `false`."},"otherwise":{"type":"array","minItems":1,"items":{"type":"string","enum":["allowed","denied","deferred","error"]},"description":"The outcomes that go with any other value. Without it, another value binds nothing."}},"description":"How one field's value limits the record's `outcome`."};
const func1 = Object.prototype.hasOwnProperty;
const pattern4 = new RegExp("\\S", "u");
const pattern7 = new RegExp("^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$", "u");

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
if(data && typeof data == "object" && !Array.isArray(data)){
if(data.title === undefined){
const err0 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "title"},message:"must have required property '"+"title"+"'"};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
if(data.description === undefined){
const err1 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "description"},message:"must have required property '"+"description"+"'"};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
}
if(data.type === undefined){
const err2 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "type"},message:"must have required property '"+"type"+"'"};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
if(data.properties === undefined){
const err3 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "properties"},message:"must have required property '"+"properties"+"'"};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
}
if(data.examples === undefined){
const err4 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "examples"},message:"must have required property '"+"examples"+"'"};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
}
if(data["x-registration"] === undefined){
const err5 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "x-registration"},message:"must have required property '"+"x-registration"+"'"};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
}
for(const key0 in data){
if(!(func1.call(schema31.properties, key0))){
const err6 = {instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err6];
}
else {
vErrors.push(err6);
}
errors++;
}
}
if(data.$schema !== undefined){
let data0 = data.$schema;
if(typeof data0 !== "string"){
const err7 = {instancePath:instancePath+"/$schema",schemaPath:"#/properties/%24schema/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err7];
}
else {
vErrors.push(err7);
}
errors++;
}
if(!(data0 === "https://json-schema.org/draft/2020-12/schema")){
const err8 = {instancePath:instancePath+"/$schema",schemaPath:"#/properties/%24schema/enum",keyword:"enum",params:{allowedValues: schema31.properties.$schema.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err8];
}
else {
vErrors.push(err8);
}
errors++;
}
}
if(data.$comment !== undefined){
if(typeof data.$comment !== "string"){
const err9 = {instancePath:instancePath+"/$comment",schemaPath:"#/properties/%24comment/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err9];
}
else {
vErrors.push(err9);
}
errors++;
}
}
if(data.title !== undefined){
let data2 = data.title;
if(typeof data2 === "string"){
if(!pattern4.test(data2)){
const err10 = {instancePath:instancePath+"/title",schemaPath:"#/properties/title/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err10];
}
else {
vErrors.push(err10);
}
errors++;
}
}
else {
const err11 = {instancePath:instancePath+"/title",schemaPath:"#/properties/title/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err11];
}
else {
vErrors.push(err11);
}
errors++;
}
}
if(data.description !== undefined){
let data3 = data.description;
if(typeof data3 === "string"){
if(!pattern4.test(data3)){
const err12 = {instancePath:instancePath+"/description",schemaPath:"#/properties/description/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err12];
}
else {
vErrors.push(err12);
}
errors++;
}
}
else {
const err13 = {instancePath:instancePath+"/description",schemaPath:"#/properties/description/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err13];
}
else {
vErrors.push(err13);
}
errors++;
}
}
if(data.type !== undefined){
let data4 = data.type;
if(typeof data4 !== "string"){
const err14 = {instancePath:instancePath+"/type",schemaPath:"#/properties/type/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err14];
}
else {
vErrors.push(err14);
}
errors++;
}
if(!(data4 === "object")){
const err15 = {instancePath:instancePath+"/type",schemaPath:"#/properties/type/enum",keyword:"enum",params:{allowedValues: schema31.properties.type.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err15];
}
else {
vErrors.push(err15);
}
errors++;
}
}
if(data.required !== undefined){
let data5 = data.required;
if(Array.isArray(data5)){
const len0 = data5.length;
for(let i0=0; i0<len0; i0++){
if(typeof data5[i0] !== "string"){
const err16 = {instancePath:instancePath+"/required/" + i0,schemaPath:"#/properties/required/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err16];
}
else {
vErrors.push(err16);
}
errors++;
}
}
let i1 = data5.length;
let j0;
if(i1 > 1){
const indices0 = {};
for(;i1--;){
let item0 = data5[i1];
if(typeof item0 !== "string"){
continue;
}
if(typeof indices0[item0] == "number"){
j0 = indices0[item0];
const err17 = {instancePath:instancePath+"/required",schemaPath:"#/properties/required/uniqueItems",keyword:"uniqueItems",params:{i: i1, j: j0},message:"must NOT have duplicate items (items ## "+j0+" and "+i1+" are identical)"};
if(vErrors === null){
vErrors = [err17];
}
else {
vErrors.push(err17);
}
errors++;
break;
}
indices0[item0] = i1;
}
}
}
else {
const err18 = {instancePath:instancePath+"/required",schemaPath:"#/properties/required/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err18];
}
else {
vErrors.push(err18);
}
errors++;
}
}
if(data.dependentRequired !== undefined){
let data7 = data.dependentRequired;
if(data7 && typeof data7 == "object" && !Array.isArray(data7)){
for(const key1 in data7){
let data8 = data7[key1];
if(Array.isArray(data8)){
const len1 = data8.length;
for(let i2=0; i2<len1; i2++){
if(typeof data8[i2] !== "string"){
const err19 = {instancePath:instancePath+"/dependentRequired/" + key1.replace(/~/g, "~0").replace(/\//g, "~1")+"/" + i2,schemaPath:"#/properties/dependentRequired/additionalProperties/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err19];
}
else {
vErrors.push(err19);
}
errors++;
}
}
let i3 = data8.length;
let j1;
if(i3 > 1){
const indices1 = {};
for(;i3--;){
let item1 = data8[i3];
if(typeof item1 !== "string"){
continue;
}
if(typeof indices1[item1] == "number"){
j1 = indices1[item1];
const err20 = {instancePath:instancePath+"/dependentRequired/" + key1.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/properties/dependentRequired/additionalProperties/uniqueItems",keyword:"uniqueItems",params:{i: i3, j: j1},message:"must NOT have duplicate items (items ## "+j1+" and "+i3+" are identical)"};
if(vErrors === null){
vErrors = [err20];
}
else {
vErrors.push(err20);
}
errors++;
break;
}
indices1[item1] = i3;
}
}
}
else {
const err21 = {instancePath:instancePath+"/dependentRequired/" + key1.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/properties/dependentRequired/additionalProperties/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err21];
}
else {
vErrors.push(err21);
}
errors++;
}
}
}
else {
const err22 = {instancePath:instancePath+"/dependentRequired",schemaPath:"#/properties/dependentRequired/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err22];
}
else {
vErrors.push(err22);
}
errors++;
}
}
if(data.properties !== undefined){
let data10 = data.properties;
if(data10 && typeof data10 == "object" && !Array.isArray(data10)){
if(Object.keys(data10).length > 256){
const err23 = {instancePath:instancePath+"/properties",schemaPath:"#/properties/properties/maxProperties",keyword:"maxProperties",params:{limit: 256},message:"must NOT have more than 256 properties"};
if(vErrors === null){
vErrors = [err23];
}
else {
vErrors.push(err23);
}
errors++;
}
for(const key2 in data10){
let data11 = data10[key2];
if(data11 && typeof data11 == "object" && !Array.isArray(data11)){
if(data11.type === undefined){
const err24 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/field/required",keyword:"required",params:{missingProperty: "type"},message:"must have required property '"+"type"+"'"};
if(vErrors === null){
vErrors = [err24];
}
else {
vErrors.push(err24);
}
errors++;
}
if(data11.description === undefined){
const err25 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/field/required",keyword:"required",params:{missingProperty: "description"},message:"must have required property '"+"description"+"'"};
if(vErrors === null){
vErrors = [err25];
}
else {
vErrors.push(err25);
}
errors++;
}
for(const key3 in data11){
if(!((((((((key3 === "type") || (key3 === "description")) || (key3 === "$comment")) || (key3 === "enum")) || (key3 === "pattern")) || (key3 === "minLength")) || (key3 === "maxLength")) || (key3 === "format"))){
const err26 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/field/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key3},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err26];
}
else {
vErrors.push(err26);
}
errors++;
}
}
if(data11.type !== undefined){
let data12 = data11.type;
const _errs31 = errors;
let valid11 = true;
const _errs32 = errors;
if(!(Array.isArray(data12))){
const err27 = {};
if(vErrors === null){
vErrors = [err27];
}
else {
vErrors.push(err27);
}
errors++;
}
var _valid0 = _errs32 === errors;
errors = _errs31;
if(vErrors !== null){
if(_errs31){
vErrors.length = _errs31;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs34 = errors;
if(Array.isArray(data12)){
if(data12.length < 1){
const err28 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/type",schemaPath:"#/$defs/field/properties/type/then/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"};
if(vErrors === null){
vErrors = [err28];
}
else {
vErrors.push(err28);
}
errors++;
}
const len2 = data12.length;
for(let i4=0; i4<len2; i4++){
let data13 = data12[i4];
if(typeof data13 !== "string"){
const err29 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/type/" + i4,schemaPath:"#/$defs/field/properties/type/then/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err29];
}
else {
vErrors.push(err29);
}
errors++;
}
if(!(((data13 === "string") || (data13 === "boolean")) || (data13 === "null"))){
const err30 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/type/" + i4,schemaPath:"#/$defs/field/properties/type/then/items/enum",keyword:"enum",params:{allowedValues: schema32.properties.type.then.items.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err30];
}
else {
vErrors.push(err30);
}
errors++;
}
}
let i5 = data12.length;
let j2;
if(i5 > 1){
const indices2 = {};
for(;i5--;){
let item2 = data12[i5];
if(typeof item2 !== "string"){
continue;
}
if(typeof indices2[item2] == "number"){
j2 = indices2[item2];
const err31 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/type",schemaPath:"#/$defs/field/properties/type/then/uniqueItems",keyword:"uniqueItems",params:{i: i5, j: j2},message:"must NOT have duplicate items (items ## "+j2+" and "+i5+" are identical)"};
if(vErrors === null){
vErrors = [err31];
}
else {
vErrors.push(err31);
}
errors++;
break;
}
indices2[item2] = i5;
}
}
}
else {
const err32 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/type",schemaPath:"#/$defs/field/properties/type/then/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err32];
}
else {
vErrors.push(err32);
}
errors++;
}
var _valid0 = _errs34 === errors;
valid11 = _valid0;
ifClause0 = "then";
}
else {
const _errs38 = errors;
if(!((data12 === "string") || (data12 === "boolean"))){
const err33 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/type",schemaPath:"#/$defs/field/properties/type/else/enum",keyword:"enum",params:{allowedValues: schema32.properties.type.else.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err33];
}
else {
vErrors.push(err33);
}
errors++;
}
var _valid0 = _errs38 === errors;
valid11 = _valid0;
ifClause0 = "else";
}
if(!valid11){
const err34 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/type",schemaPath:"#/$defs/field/properties/type/if",keyword:"if",params:{failingKeyword: ifClause0},message:"must match \""+ifClause0+"\" schema"};
if(vErrors === null){
vErrors = [err34];
}
else {
vErrors.push(err34);
}
errors++;
}
}
if(data11.description !== undefined){
let data14 = data11.description;
if(typeof data14 === "string"){
if(!pattern4.test(data14)){
const err35 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/description",schemaPath:"#/$defs/field/properties/description/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err35];
}
else {
vErrors.push(err35);
}
errors++;
}
}
else {
const err36 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/description",schemaPath:"#/$defs/field/properties/description/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err36];
}
else {
vErrors.push(err36);
}
errors++;
}
}
if(data11.$comment !== undefined){
if(typeof data11.$comment !== "string"){
const err37 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/$comment",schemaPath:"#/$defs/field/properties/%24comment/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err37];
}
else {
vErrors.push(err37);
}
errors++;
}
}
if(data11.enum !== undefined){
let data16 = data11.enum;
if(Array.isArray(data16)){
if(data16.length < 1){
const err38 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/enum",schemaPath:"#/$defs/field/properties/enum/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"};
if(vErrors === null){
vErrors = [err38];
}
else {
vErrors.push(err38);
}
errors++;
}
const len3 = data16.length;
for(let i6=0; i6<len3; i6++){
let data17 = data16[i6];
if(((typeof data17 !== "string") && (typeof data17 !== "boolean")) && (data17 !== null)){
const err39 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/enum/" + i6,schemaPath:"#/$defs/field/properties/enum/items/type",keyword:"type",params:{type: schema32.properties.enum.items.type},message:"must be string,boolean,null"};
if(vErrors === null){
vErrors = [err39];
}
else {
vErrors.push(err39);
}
errors++;
}
}
}
else {
const err40 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/enum",schemaPath:"#/$defs/field/properties/enum/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err40];
}
else {
vErrors.push(err40);
}
errors++;
}
}
if(data11.pattern !== undefined){
let data18 = data11.pattern;
if(typeof data18 === "string"){
if(data18.length > 1024 && [...data18].length > 1024){
const err41 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/pattern",schemaPath:"#/$defs/field/properties/pattern/maxLength",keyword:"maxLength",params:{limit: 1024},message:"must NOT have more than 1024 characters"};
if(vErrors === null){
vErrors = [err41];
}
else {
vErrors.push(err41);
}
errors++;
}
}
else {
const err42 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/pattern",schemaPath:"#/$defs/field/properties/pattern/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err42];
}
else {
vErrors.push(err42);
}
errors++;
}
}
if(data11.minLength !== undefined){
let data19 = data11.minLength;
if(!(((typeof data19 == "number") && (!(data19 % 1) && !isNaN(data19))) && (isFinite(data19)))){
const err43 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/minLength",schemaPath:"#/$defs/field/properties/minLength/type",keyword:"type",params:{type: "integer"},message:"must be integer"};
if(vErrors === null){
vErrors = [err43];
}
else {
vErrors.push(err43);
}
errors++;
}
if((typeof data19 == "number") && (isFinite(data19))){
if(data19 < 0 || isNaN(data19)){
const err44 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/minLength",schemaPath:"#/$defs/field/properties/minLength/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0"};
if(vErrors === null){
vErrors = [err44];
}
else {
vErrors.push(err44);
}
errors++;
}
}
}
if(data11.maxLength !== undefined){
let data20 = data11.maxLength;
if(!(((typeof data20 == "number") && (!(data20 % 1) && !isNaN(data20))) && (isFinite(data20)))){
const err45 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/maxLength",schemaPath:"#/$defs/field/properties/maxLength/type",keyword:"type",params:{type: "integer"},message:"must be integer"};
if(vErrors === null){
vErrors = [err45];
}
else {
vErrors.push(err45);
}
errors++;
}
if((typeof data20 == "number") && (isFinite(data20))){
if(data20 < 0 || isNaN(data20)){
const err46 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/maxLength",schemaPath:"#/$defs/field/properties/maxLength/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0"};
if(vErrors === null){
vErrors = [err46];
}
else {
vErrors.push(err46);
}
errors++;
}
}
}
if(data11.format !== undefined){
let data21 = data11.format;
if(typeof data21 !== "string"){
const err47 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/format",schemaPath:"#/$defs/field/properties/format/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err47];
}
else {
vErrors.push(err47);
}
errors++;
}
if(!(((((data21 === "timestamp") || (data21 === "digest")) || (data21 === "string-set")) || (data21 === "word-set")) || (data21 === "uri"))){
const err48 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1")+"/format",schemaPath:"#/$defs/field/properties/format/enum",keyword:"enum",params:{allowedValues: schema32.properties.format.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err48];
}
else {
vErrors.push(err48);
}
errors++;
}
}
}
else {
const err49 = {instancePath:instancePath+"/properties/" + key2.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/field/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err49];
}
else {
vErrors.push(err49);
}
errors++;
}
}
}
else {
const err50 = {instancePath:instancePath+"/properties",schemaPath:"#/properties/properties/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err50];
}
else {
vErrors.push(err50);
}
errors++;
}
}
if(data.examples !== undefined){
let data22 = data.examples;
if(Array.isArray(data22)){
if(data22.length < 1){
const err51 = {instancePath:instancePath+"/examples",schemaPath:"#/properties/examples/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"};
if(vErrors === null){
vErrors = [err51];
}
else {
vErrors.push(err51);
}
errors++;
}
const len4 = data22.length;
for(let i7=0; i7<len4; i7++){
let data23 = data22[i7];
if(data23 && typeof data23 == "object" && !Array.isArray(data23)){
}
else {
const err52 = {instancePath:instancePath+"/examples/" + i7,schemaPath:"#/properties/examples/items/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err52];
}
else {
vErrors.push(err52);
}
errors++;
}
}
}
else {
const err53 = {instancePath:instancePath+"/examples",schemaPath:"#/properties/examples/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err53];
}
else {
vErrors.push(err53);
}
errors++;
}
}
if(data["x-registration"] !== undefined){
let data24 = data["x-registration"];
if(data24 && typeof data24 == "object" && !Array.isArray(data24)){
if(data24.type === undefined){
const err54 = {instancePath:instancePath+"/x-registration",schemaPath:"#/properties/x-registration/required",keyword:"required",params:{missingProperty: "type"},message:"must have required property '"+"type"+"'"};
if(vErrors === null){
vErrors = [err54];
}
else {
vErrors.push(err54);
}
errors++;
}
if(data24.status === undefined){
const err55 = {instancePath:instancePath+"/x-registration",schemaPath:"#/properties/x-registration/required",keyword:"required",params:{missingProperty: "status"},message:"must have required property '"+"status"+"'"};
if(vErrors === null){
vErrors = [err55];
}
else {
vErrors.push(err55);
}
errors++;
}
if(data24.reference === undefined){
const err56 = {instancePath:instancePath+"/x-registration",schemaPath:"#/properties/x-registration/required",keyword:"required",params:{missingProperty: "reference"},message:"must have required property '"+"reference"+"'"};
if(vErrors === null){
vErrors = [err56];
}
else {
vErrors.push(err56);
}
errors++;
}
if(data24.eventTypes === undefined){
const err57 = {instancePath:instancePath+"/x-registration",schemaPath:"#/properties/x-registration/required",keyword:"required",params:{missingProperty: "eventTypes"},message:"must have required property '"+"eventTypes"+"'"};
if(vErrors === null){
vErrors = [err57];
}
else {
vErrors.push(err57);
}
errors++;
}
for(const key4 in data24){
if(!((((((key4 === "type") || (key4 === "status")) || (key4 === "reference")) || (key4 === "eventTypes")) || (key4 === "outcomeBinding")) || (key4 === "outcomeBindings"))){
const err58 = {instancePath:instancePath+"/x-registration",schemaPath:"#/properties/x-registration/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key4},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err58];
}
else {
vErrors.push(err58);
}
errors++;
}
}
if(data24.type !== undefined){
let data25 = data24.type;
if(typeof data25 === "string"){
if(data25.length > 64 && [...data25].length > 64){
const err59 = {instancePath:instancePath+"/x-registration/type",schemaPath:"#/properties/x-registration/properties/type/maxLength",keyword:"maxLength",params:{limit: 64},message:"must NOT have more than 64 characters"};
if(vErrors === null){
vErrors = [err59];
}
else {
vErrors.push(err59);
}
errors++;
}
if(!pattern7.test(data25)){
const err60 = {instancePath:instancePath+"/x-registration/type",schemaPath:"#/properties/x-registration/properties/type/pattern",keyword:"pattern",params:{pattern: "^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$"},message:"must match pattern \""+"^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$"+"\""};
if(vErrors === null){
vErrors = [err60];
}
else {
vErrors.push(err60);
}
errors++;
}
}
else {
const err61 = {instancePath:instancePath+"/x-registration/type",schemaPath:"#/properties/x-registration/properties/type/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err61];
}
else {
vErrors.push(err61);
}
errors++;
}
}
if(data24.status !== undefined){
let data26 = data24.status;
if(typeof data26 !== "string"){
const err62 = {instancePath:instancePath+"/x-registration/status",schemaPath:"#/properties/x-registration/properties/status/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err62];
}
else {
vErrors.push(err62);
}
errors++;
}
if(!(((data26 === "provisional") || (data26 === "registered")) || (data26 === "deprecated"))){
const err63 = {instancePath:instancePath+"/x-registration/status",schemaPath:"#/properties/x-registration/properties/status/enum",keyword:"enum",params:{allowedValues: schema31.properties["x-registration"].properties.status.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err63];
}
else {
vErrors.push(err63);
}
errors++;
}
}
if(data24.reference !== undefined){
let data27 = data24.reference;
if(typeof data27 === "string"){
if(!pattern4.test(data27)){
const err64 = {instancePath:instancePath+"/x-registration/reference",schemaPath:"#/properties/x-registration/properties/reference/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err64];
}
else {
vErrors.push(err64);
}
errors++;
}
}
else {
const err65 = {instancePath:instancePath+"/x-registration/reference",schemaPath:"#/properties/x-registration/properties/reference/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err65];
}
else {
vErrors.push(err65);
}
errors++;
}
}
if(data24.eventTypes !== undefined){
let data28 = data24.eventTypes;
if(data28 && typeof data28 == "object" && !Array.isArray(data28)){
if(Object.keys(data28).length < 1){
const err66 = {instancePath:instancePath+"/x-registration/eventTypes",schemaPath:"#/properties/x-registration/properties/eventTypes/minProperties",keyword:"minProperties",params:{limit: 1},message:"must NOT have fewer than 1 properties"};
if(vErrors === null){
vErrors = [err66];
}
else {
vErrors.push(err66);
}
errors++;
}
for(const key5 in data28){
let data29 = data28[key5];
if(typeof data29 === "string"){
if(!pattern4.test(data29)){
const err67 = {instancePath:instancePath+"/x-registration/eventTypes/" + key5.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/properties/x-registration/properties/eventTypes/additionalProperties/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err67];
}
else {
vErrors.push(err67);
}
errors++;
}
}
else {
const err68 = {instancePath:instancePath+"/x-registration/eventTypes/" + key5.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/properties/x-registration/properties/eventTypes/additionalProperties/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err68];
}
else {
vErrors.push(err68);
}
errors++;
}
}
}
else {
const err69 = {instancePath:instancePath+"/x-registration/eventTypes",schemaPath:"#/properties/x-registration/properties/eventTypes/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err69];
}
else {
vErrors.push(err69);
}
errors++;
}
}
if(data24.outcomeBinding !== undefined){
let data30 = data24.outcomeBinding;
if(data30 && typeof data30 == "object" && !Array.isArray(data30)){
if(data30.field === undefined){
const err70 = {instancePath:instancePath+"/x-registration/outcomeBinding",schemaPath:"#/$defs/binding/required",keyword:"required",params:{missingProperty: "field"},message:"must have required property '"+"field"+"'"};
if(vErrors === null){
vErrors = [err70];
}
else {
vErrors.push(err70);
}
errors++;
}
if(data30.values === undefined){
const err71 = {instancePath:instancePath+"/x-registration/outcomeBinding",schemaPath:"#/$defs/binding/required",keyword:"required",params:{missingProperty: "values"},message:"must have required property '"+"values"+"'"};
if(vErrors === null){
vErrors = [err71];
}
else {
vErrors.push(err71);
}
errors++;
}
for(const key6 in data30){
if(!(((key6 === "field") || (key6 === "values")) || (key6 === "otherwise"))){
const err72 = {instancePath:instancePath+"/x-registration/outcomeBinding",schemaPath:"#/$defs/binding/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key6},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err72];
}
else {
vErrors.push(err72);
}
errors++;
}
}
if(data30.field !== undefined){
if(typeof data30.field !== "string"){
const err73 = {instancePath:instancePath+"/x-registration/outcomeBinding/field",schemaPath:"#/$defs/binding/properties/field/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err73];
}
else {
vErrors.push(err73);
}
errors++;
}
}
if(data30.values !== undefined){
let data32 = data30.values;
if(data32 && typeof data32 == "object" && !Array.isArray(data32)){
for(const key7 in data32){
let data33 = data32[key7];
if(Array.isArray(data33)){
if(data33.length < 1){
const err74 = {instancePath:instancePath+"/x-registration/outcomeBinding/values/" + key7.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/binding/properties/values/additionalProperties/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"};
if(vErrors === null){
vErrors = [err74];
}
else {
vErrors.push(err74);
}
errors++;
}
const len5 = data33.length;
for(let i8=0; i8<len5; i8++){
let data34 = data33[i8];
if(typeof data34 !== "string"){
const err75 = {instancePath:instancePath+"/x-registration/outcomeBinding/values/" + key7.replace(/~/g, "~0").replace(/\//g, "~1")+"/" + i8,schemaPath:"#/$defs/binding/properties/values/additionalProperties/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err75];
}
else {
vErrors.push(err75);
}
errors++;
}
if(!((((data34 === "allowed") || (data34 === "denied")) || (data34 === "deferred")) || (data34 === "error"))){
const err76 = {instancePath:instancePath+"/x-registration/outcomeBinding/values/" + key7.replace(/~/g, "~0").replace(/\//g, "~1")+"/" + i8,schemaPath:"#/$defs/binding/properties/values/additionalProperties/items/enum",keyword:"enum",params:{allowedValues: schema33.properties.values.additionalProperties.items.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err76];
}
else {
vErrors.push(err76);
}
errors++;
}
}
}
else {
const err77 = {instancePath:instancePath+"/x-registration/outcomeBinding/values/" + key7.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/binding/properties/values/additionalProperties/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err77];
}
else {
vErrors.push(err77);
}
errors++;
}
}
}
else {
const err78 = {instancePath:instancePath+"/x-registration/outcomeBinding/values",schemaPath:"#/$defs/binding/properties/values/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err78];
}
else {
vErrors.push(err78);
}
errors++;
}
}
if(data30.otherwise !== undefined){
let data35 = data30.otherwise;
if(Array.isArray(data35)){
if(data35.length < 1){
const err79 = {instancePath:instancePath+"/x-registration/outcomeBinding/otherwise",schemaPath:"#/$defs/binding/properties/otherwise/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"};
if(vErrors === null){
vErrors = [err79];
}
else {
vErrors.push(err79);
}
errors++;
}
const len6 = data35.length;
for(let i9=0; i9<len6; i9++){
let data36 = data35[i9];
if(typeof data36 !== "string"){
const err80 = {instancePath:instancePath+"/x-registration/outcomeBinding/otherwise/" + i9,schemaPath:"#/$defs/binding/properties/otherwise/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err80];
}
else {
vErrors.push(err80);
}
errors++;
}
if(!((((data36 === "allowed") || (data36 === "denied")) || (data36 === "deferred")) || (data36 === "error"))){
const err81 = {instancePath:instancePath+"/x-registration/outcomeBinding/otherwise/" + i9,schemaPath:"#/$defs/binding/properties/otherwise/items/enum",keyword:"enum",params:{allowedValues: schema33.properties.otherwise.items.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err81];
}
else {
vErrors.push(err81);
}
errors++;
}
}
}
else {
const err82 = {instancePath:instancePath+"/x-registration/outcomeBinding/otherwise",schemaPath:"#/$defs/binding/properties/otherwise/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err82];
}
else {
vErrors.push(err82);
}
errors++;
}
}
}
else {
const err83 = {instancePath:instancePath+"/x-registration/outcomeBinding",schemaPath:"#/$defs/binding/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err83];
}
else {
vErrors.push(err83);
}
errors++;
}
}
if(data24.outcomeBindings !== undefined){
let data37 = data24.outcomeBindings;
if(Array.isArray(data37)){
const len7 = data37.length;
for(let i10=0; i10<len7; i10++){
let data38 = data37[i10];
if(data38 && typeof data38 == "object" && !Array.isArray(data38)){
if(data38.field === undefined){
const err84 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10,schemaPath:"#/$defs/binding/required",keyword:"required",params:{missingProperty: "field"},message:"must have required property '"+"field"+"'"};
if(vErrors === null){
vErrors = [err84];
}
else {
vErrors.push(err84);
}
errors++;
}
if(data38.values === undefined){
const err85 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10,schemaPath:"#/$defs/binding/required",keyword:"required",params:{missingProperty: "values"},message:"must have required property '"+"values"+"'"};
if(vErrors === null){
vErrors = [err85];
}
else {
vErrors.push(err85);
}
errors++;
}
for(const key8 in data38){
if(!(((key8 === "field") || (key8 === "values")) || (key8 === "otherwise"))){
const err86 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10,schemaPath:"#/$defs/binding/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key8},message:"must NOT have additional properties"};
if(vErrors === null){
vErrors = [err86];
}
else {
vErrors.push(err86);
}
errors++;
}
}
if(data38.field !== undefined){
if(typeof data38.field !== "string"){
const err87 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/field",schemaPath:"#/$defs/binding/properties/field/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err87];
}
else {
vErrors.push(err87);
}
errors++;
}
}
if(data38.values !== undefined){
let data40 = data38.values;
if(data40 && typeof data40 == "object" && !Array.isArray(data40)){
for(const key9 in data40){
let data41 = data40[key9];
if(Array.isArray(data41)){
if(data41.length < 1){
const err88 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/values/" + key9.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/binding/properties/values/additionalProperties/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"};
if(vErrors === null){
vErrors = [err88];
}
else {
vErrors.push(err88);
}
errors++;
}
const len8 = data41.length;
for(let i11=0; i11<len8; i11++){
let data42 = data41[i11];
if(typeof data42 !== "string"){
const err89 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/values/" + key9.replace(/~/g, "~0").replace(/\//g, "~1")+"/" + i11,schemaPath:"#/$defs/binding/properties/values/additionalProperties/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err89];
}
else {
vErrors.push(err89);
}
errors++;
}
if(!((((data42 === "allowed") || (data42 === "denied")) || (data42 === "deferred")) || (data42 === "error"))){
const err90 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/values/" + key9.replace(/~/g, "~0").replace(/\//g, "~1")+"/" + i11,schemaPath:"#/$defs/binding/properties/values/additionalProperties/items/enum",keyword:"enum",params:{allowedValues: schema33.properties.values.additionalProperties.items.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err90];
}
else {
vErrors.push(err90);
}
errors++;
}
}
}
else {
const err91 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/values/" + key9.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/binding/properties/values/additionalProperties/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err91];
}
else {
vErrors.push(err91);
}
errors++;
}
}
}
else {
const err92 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/values",schemaPath:"#/$defs/binding/properties/values/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err92];
}
else {
vErrors.push(err92);
}
errors++;
}
}
if(data38.otherwise !== undefined){
let data43 = data38.otherwise;
if(Array.isArray(data43)){
if(data43.length < 1){
const err93 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/otherwise",schemaPath:"#/$defs/binding/properties/otherwise/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items"};
if(vErrors === null){
vErrors = [err93];
}
else {
vErrors.push(err93);
}
errors++;
}
const len9 = data43.length;
for(let i12=0; i12<len9; i12++){
let data44 = data43[i12];
if(typeof data44 !== "string"){
const err94 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/otherwise/" + i12,schemaPath:"#/$defs/binding/properties/otherwise/items/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err94];
}
else {
vErrors.push(err94);
}
errors++;
}
if(!((((data44 === "allowed") || (data44 === "denied")) || (data44 === "deferred")) || (data44 === "error"))){
const err95 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/otherwise/" + i12,schemaPath:"#/$defs/binding/properties/otherwise/items/enum",keyword:"enum",params:{allowedValues: schema33.properties.otherwise.items.enum},message:"must be equal to one of the allowed values"};
if(vErrors === null){
vErrors = [err95];
}
else {
vErrors.push(err95);
}
errors++;
}
}
}
else {
const err96 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10+"/otherwise",schemaPath:"#/$defs/binding/properties/otherwise/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err96];
}
else {
vErrors.push(err96);
}
errors++;
}
}
}
else {
const err97 = {instancePath:instancePath+"/x-registration/outcomeBindings/" + i10,schemaPath:"#/$defs/binding/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err97];
}
else {
vErrors.push(err97);
}
errors++;
}
}
}
else {
const err98 = {instancePath:instancePath+"/x-registration/outcomeBindings",schemaPath:"#/properties/x-registration/properties/outcomeBindings/type",keyword:"type",params:{type: "array"},message:"must be array"};
if(vErrors === null){
vErrors = [err98];
}
else {
vErrors.push(err98);
}
errors++;
}
}
}
else {
const err99 = {instancePath:instancePath+"/x-registration",schemaPath:"#/properties/x-registration/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err99];
}
else {
vErrors.push(err99);
}
errors++;
}
}
}
else {
const err100 = {instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err100];
}
else {
vErrors.push(err100);
}
errors++;
}
validate20.errors = vErrors;
return errors === 0;
}
validate20.evaluated = {"props":true,"dynamicProps":false,"dynamicItems":false};
