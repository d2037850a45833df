// Generated from registry/extensions/caller-governance.json by "npm run generate". Do not edit.
// @ts-nocheck
import { FORMATS } from "@audit-record/core/internal";
export const validate: {
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
} = validate52;
const schema19 = {"type":"object","required":["purpose_declared"],"properties":{"purpose_declared":{"type":"string"},"session_id":{"type":["string","null"]},"invoked_by_principal_id":{"type":["string","null"]},"flagged":{"type":["boolean","null"]},"sources_touched":{"type":["string","null"],"format":"string-set"},"sensitivity_encountered":{"type":["string","null"]},"output_disposition":{"type":["string","null"]},"human_actor_id":{"type":["string","null"]}},"propertyNames":{"type":"string","not":{"type":"string","pattern":"[^ -~]"}},"additionalProperties":{"type":["string","boolean","null"]}};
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
if(((data.purpose_declared === undefined) || (!(func0.call(data, "purpose_declared")))) && (missing0 = "purpose_declared")){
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
if(!((((((((key1 === "purpose_declared") || (key1 === "session_id")) || (key1 === "invoked_by_principal_id")) || (key1 === "flagged")) || (key1 === "sources_touched")) || (key1 === "sensitivity_encountered")) || (key1 === "output_disposition")) || (key1 === "human_actor_id"))){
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
if(data.purpose_declared !== undefined && func0.call(data, "purpose_declared")){
const _errs9 = errors;
if(typeof data.purpose_declared !== "string"){
validate52.errors = [{instancePath:instancePath+"/purpose_declared",schemaPath:"#/properties/purpose_declared/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
var valid3 = _errs9 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.session_id !== undefined && func0.call(data, "session_id")){
let data2 = data.session_id;
const _errs11 = errors;
if((typeof data2 !== "string") && (data2 !== null)){
validate52.errors = [{instancePath:instancePath+"/session_id",schemaPath:"#/properties/session_id/type",keyword:"type",params:{type: schema19.properties.session_id.type},message:"must be string,null"}];
return false;
}
var valid3 = _errs11 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.invoked_by_principal_id !== undefined && func0.call(data, "invoked_by_principal_id")){
let data3 = data.invoked_by_principal_id;
const _errs13 = errors;
if((typeof data3 !== "string") && (data3 !== null)){
validate52.errors = [{instancePath:instancePath+"/invoked_by_principal_id",schemaPath:"#/properties/invoked_by_principal_id/type",keyword:"type",params:{type: schema19.properties.invoked_by_principal_id.type},message:"must be string,null"}];
return false;
}
var valid3 = _errs13 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.flagged !== undefined && func0.call(data, "flagged")){
let data4 = data.flagged;
const _errs15 = errors;
if((typeof data4 !== "boolean") && (data4 !== null)){
validate52.errors = [{instancePath:instancePath+"/flagged",schemaPath:"#/properties/flagged/type",keyword:"type",params:{type: schema19.properties.flagged.type},message:"must be boolean,null"}];
return false;
}
var valid3 = _errs15 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.sources_touched !== undefined && func0.call(data, "sources_touched")){
let data5 = data.sources_touched;
const _errs17 = errors;
if((typeof data5 !== "string") && (data5 !== null)){
validate52.errors = [{instancePath:instancePath+"/sources_touched",schemaPath:"#/properties/sources_touched/type",keyword:"type",params:{type: schema19.properties.sources_touched.type},message:"must be string,null"}];
return false;
}
if(errors === _errs17){
if(typeof data5 === "string"){
if(!FORMATS["string-set"].test(data5)){
validate52.errors = [{instancePath:instancePath+"/sources_touched",schemaPath:"#/properties/sources_touched/format",keyword:"format",params:{format: "string-set"},message:"must match format \""+"string-set"+"\""}];
return false;
}
}
}
var valid3 = _errs17 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.sensitivity_encountered !== undefined && func0.call(data, "sensitivity_encountered")){
let data6 = data.sensitivity_encountered;
const _errs19 = errors;
if((typeof data6 !== "string") && (data6 !== null)){
validate52.errors = [{instancePath:instancePath+"/sensitivity_encountered",schemaPath:"#/properties/sensitivity_encountered/type",keyword:"type",params:{type: schema19.properties.sensitivity_encountered.type},message:"must be string,null"}];
return false;
}
var valid3 = _errs19 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.output_disposition !== undefined && func0.call(data, "output_disposition")){
let data7 = data.output_disposition;
const _errs21 = errors;
if((typeof data7 !== "string") && (data7 !== null)){
validate52.errors = [{instancePath:instancePath+"/output_disposition",schemaPath:"#/properties/output_disposition/type",keyword:"type",params:{type: schema19.properties.output_disposition.type},message:"must be string,null"}];
return false;
}
var valid3 = _errs21 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.human_actor_id !== undefined && func0.call(data, "human_actor_id")){
let data8 = data.human_actor_id;
const _errs23 = errors;
if((typeof data8 !== "string") && (data8 !== null)){
validate52.errors = [{instancePath:instancePath+"/human_actor_id",schemaPath:"#/properties/human_actor_id/type",keyword:"type",params:{type: schema19.properties.human_actor_id.type},message:"must be string,null"}];
return false;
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
