// Generated from registry/extensions/admission-control.json by "npm run generate". Do not edit.
// @ts-nocheck
import { FORMATS } from "@audit-record/core/internal";
export const validate: {
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
} = validate52;
const schema19 = {"type":"object","required":["server_id","clearance_decision"],"properties":{"server_id":{"type":"string"},"clearance_decision":{"type":"string","enum":["admitted","denied","deferred"]},"clearance_level":{"type":"string"},"trust_root_id":{"type":"string"},"assertion_uri":{"type":"string"},"assertion_serial":{"type":"string"},"requested_tool":{"type":"string"},"tool_allowlist_scope":{"type":"string","format":"word-set"}},"propertyNames":{"type":"string","not":{"type":"string","pattern":"[^ -~]"}},"additionalProperties":{"type":["string","boolean","null"]}};
const func0 = Object.prototype.hasOwnProperty;
const pattern3 = new RegExp("[^ -~]", "u");

function validate52(data, {instancePath="", parentData, parentDataProperty, rootData=data, dynamicAnchors={}}={}){
let vErrors = null;
let errors = 0;
const evaluated0 = validate52.evaluated;
if(evaluated0.dynamicProps){
evaluated0.props = undefined;
}
if(evaluated0.dynamicItems){
evaluated0.items = undefined;
}
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((((data.server_id === undefined) || (!(func0.call(data, "server_id")))) && (missing0 = "server_id")) || (((data.clearance_decision === undefined) || (!(func0.call(data, "clearance_decision")))) && (missing0 = "clearance_decision"))){
validate52.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'"}];
return false;
}
else {
for(const key0 of Object.keys(data)){
const _errs1 = errors;
if(typeof key0 !== "string"){
const err0 = {instancePath,schemaPath:"#/propertyNames/type",keyword:"type",params:{type: "string"},message:"must be string",propertyName:key0};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
const _errs3 = errors;
const _errs4 = errors;
if(errors === _errs4){
if(typeof key0 === "string"){
if(!pattern3.test(key0)){
const err1 = {};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
}
}
else {
const err2 = {};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
}
var valid1 = _errs4 === errors;
if(valid1){
const err3 = {instancePath,schemaPath:"#/propertyNames/not",keyword:"not",params:{},message:"must NOT be valid",propertyName:key0};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
}
else {
errors = _errs3;
if(vErrors !== null){
if(_errs3){
vErrors.length = _errs3;
}
else {
vErrors = null;
}
}
}
var valid0 = _errs1 === errors;
if(!valid0){
const err4 = {instancePath,schemaPath:"#/propertyNames",keyword:"propertyNames",params:{propertyName: key0},message:"property name must be valid"};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
validate52.errors = vErrors;
return false;
break;
}
}
if(valid0){
const _errs6 = errors;
for(const key1 of Object.keys(data)){
if(!((((((((key1 === "server_id") || (key1 === "clearance_decision")) || (key1 === "clearance_level")) || (key1 === "trust_root_id")) || (key1 === "assertion_uri")) || (key1 === "assertion_serial")) || (key1 === "requested_tool")) || (key1 === "tool_allowlist_scope"))){
let data0 = data[key1];
const _errs7 = errors;
if(((typeof data0 !== "string") && (typeof data0 !== "boolean")) && (data0 !== null)){
validate52.errors = [{instancePath:instancePath+"/" + key1.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/additionalProperties/type",keyword:"type",params:{type: schema19.additionalProperties.type},message:"must be string,boolean,null"}];
return false;
}
var valid2 = _errs7 === errors;
if(!valid2){
break;
}
}
}
if(_errs6 === errors){
if(data.server_id !== undefined && func0.call(data, "server_id")){
const _errs9 = errors;
if(typeof data.server_id !== "string"){
validate52.errors = [{instancePath:instancePath+"/server_id",schemaPath:"#/properties/server_id/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs9 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.clearance_decision !== undefined && func0.call(data, "clearance_decision")){
let data2 = data.clearance_decision;
const _errs11 = errors;
if(typeof data2 !== "string"){
validate52.errors = [{instancePath:instancePath+"/clearance_decision",schemaPath:"#/properties/clearance_decision/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!(((data2 === "admitted") || (data2 === "denied")) || (data2 === "deferred"))){
validate52.errors = [{instancePath:instancePath+"/clearance_decision",schemaPath:"#/properties/clearance_decision/enum",keyword:"enum",params:{allowedValues: schema19.properties.clearance_decision.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid3 = _errs11 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.clearance_level !== undefined && func0.call(data, "clearance_level")){
const _errs13 = errors;
if(typeof data.clearance_level !== "string"){
validate52.errors = [{instancePath:instancePath+"/clearance_level",schemaPath:"#/properties/clearance_level/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs13 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.trust_root_id !== undefined && func0.call(data, "trust_root_id")){
const _errs15 = errors;
if(typeof data.trust_root_id !== "string"){
validate52.errors = [{instancePath:instancePath+"/trust_root_id",schemaPath:"#/properties/trust_root_id/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs15 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.assertion_uri !== undefined && func0.call(data, "assertion_uri")){
const _errs17 = errors;
if(typeof data.assertion_uri !== "string"){
validate52.errors = [{instancePath:instancePath+"/assertion_uri",schemaPath:"#/properties/assertion_uri/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs17 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.assertion_serial !== undefined && func0.call(data, "assertion_serial")){
const _errs19 = errors;
if(typeof data.assertion_serial !== "string"){
validate52.errors = [{instancePath:instancePath+"/assertion_serial",schemaPath:"#/properties/assertion_serial/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs19 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.requested_tool !== undefined && func0.call(data, "requested_tool")){
const _errs21 = errors;
if(typeof data.requested_tool !== "string"){
validate52.errors = [{instancePath:instancePath+"/requested_tool",schemaPath:"#/properties/requested_tool/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs21 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.tool_allowlist_scope !== undefined && func0.call(data, "tool_allowlist_scope")){
let data8 = data.tool_allowlist_scope;
const _errs23 = errors;
if(errors === _errs23){
if(typeof data8 === "string"){
if(!FORMATS["word-set"].test(data8)){
validate52.errors = [{instancePath:instancePath+"/tool_allowlist_scope",schemaPath:"#/properties/tool_allowlist_scope/format",keyword:"format",params:{format: "word-set"},message:"must match format \""+"word-set"+"\""}];
return false;
}
}
else {
validate52.errors = [{instancePath:instancePath+"/tool_allowlist_scope",schemaPath:"#/properties/tool_allowlist_scope/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
}
var valid3 = _errs23 === errors;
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
}
}
}
else {
validate52.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
validate52.errors = vErrors;
return errors === 0;
}
validate52.evaluated = {"props":true,"dynamicProps":false,"dynamicItems":false};
