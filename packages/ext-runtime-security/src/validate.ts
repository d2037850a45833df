// Generated from registry/extensions/runtime-security.json by "npm run generate". Do not edit.
// @ts-nocheck
import { FORMATS } from "@audit-record/core/internal";
export const validate: {
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
} = validate52;
const schema19 = {"type":"object","required":["drift_status","severity","quarantine_decision","policy_id"],"properties":{"drift_status":{"type":"string","enum":["none","observed","confirmed"]},"severity":{"type":"string","enum":["info","low","medium","high"]},"quarantine_decision":{"type":"string","enum":["release","hold","quarantine"]},"policy_id":{"type":"string","pattern":"^[\\s\\S]+/[^/@]+@[\\s\\S]"},"evidence_hash":{"type":"string","format":"digest"}},"propertyNames":{"type":"string","not":{"type":"string","pattern":"[^ -~]"}},"additionalProperties":{"type":["string","boolean","null"]}};
const func0 = Object.prototype.hasOwnProperty;
const pattern3 = new RegExp("[^ -~]", "u");
const pattern4 = new RegExp("^[\\s\\S]+/[^/@]+@[\\s\\S]", "u");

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
if((((((data.drift_status === undefined) || (!(func0.call(data, "drift_status")))) && (missing0 = "drift_status")) || (((data.severity === undefined) || (!(func0.call(data, "severity")))) && (missing0 = "severity"))) || (((data.quarantine_decision === undefined) || (!(func0.call(data, "quarantine_decision")))) && (missing0 = "quarantine_decision"))) || (((data.policy_id === undefined) || (!(func0.call(data, "policy_id")))) && (missing0 = "policy_id"))){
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
if(!(((((key1 === "drift_status") || (key1 === "severity")) || (key1 === "quarantine_decision")) || (key1 === "policy_id")) || (key1 === "evidence_hash"))){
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
if(data.drift_status !== undefined && func0.call(data, "drift_status")){
let data1 = data.drift_status;
const _errs9 = errors;
if(typeof data1 !== "string"){
validate52.errors = [{instancePath:instancePath+"/drift_status",schemaPath:"#/properties/drift_status/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!(((data1 === "none") || (data1 === "observed")) || (data1 === "confirmed"))){
validate52.errors = [{instancePath:instancePath+"/drift_status",schemaPath:"#/properties/drift_status/enum",keyword:"enum",params:{allowedValues: schema19.properties.drift_status.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid3 = _errs9 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.severity !== undefined && func0.call(data, "severity")){
let data2 = data.severity;
const _errs11 = errors;
if(typeof data2 !== "string"){
validate52.errors = [{instancePath:instancePath+"/severity",schemaPath:"#/properties/severity/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!((((data2 === "info") || (data2 === "low")) || (data2 === "medium")) || (data2 === "high"))){
validate52.errors = [{instancePath:instancePath+"/severity",schemaPath:"#/properties/severity/enum",keyword:"enum",params:{allowedValues: schema19.properties.severity.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid3 = _errs11 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.quarantine_decision !== undefined && func0.call(data, "quarantine_decision")){
let data3 = data.quarantine_decision;
const _errs13 = errors;
if(typeof data3 !== "string"){
validate52.errors = [{instancePath:instancePath+"/quarantine_decision",schemaPath:"#/properties/quarantine_decision/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
if(!(((data3 === "release") || (data3 === "hold")) || (data3 === "quarantine"))){
validate52.errors = [{instancePath:instancePath+"/quarantine_decision",schemaPath:"#/properties/quarantine_decision/enum",keyword:"enum",params:{allowedValues: schema19.properties.quarantine_decision.enum},message:"must be equal to one of the allowed values"}];
return false;
}
var valid3 = _errs13 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.policy_id !== undefined && func0.call(data, "policy_id")){
let data4 = data.policy_id;
const _errs15 = errors;
if(errors === _errs15){
if(typeof data4 === "string"){
if(!pattern4.test(data4)){
validate52.errors = [{instancePath:instancePath+"/policy_id",schemaPath:"#/properties/policy_id/pattern",keyword:"pattern",params:{pattern: "^[\\s\\S]+/[^/@]+@[\\s\\S]"},message:"must match pattern \""+"^[\\s\\S]+/[^/@]+@[\\s\\S]"+"\""}];
return false;
}
}
else {
validate52.errors = [{instancePath:instancePath+"/policy_id",schemaPath:"#/properties/policy_id/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
}
var valid3 = _errs15 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data.evidence_hash !== undefined && func0.call(data, "evidence_hash")){
let data5 = data.evidence_hash;
const _errs17 = errors;
if(errors === _errs17){
if(typeof data5 === "string"){
if(!FORMATS["digest"].test(data5)){
validate52.errors = [{instancePath:instancePath+"/evidence_hash",schemaPath:"#/properties/evidence_hash/format",keyword:"format",params:{format: "digest"},message:"must match format \""+"digest"+"\""}];
return false;
}
}
else {
validate52.errors = [{instancePath:instancePath+"/evidence_hash",schemaPath:"#/properties/evidence_hash/type",keyword:"type",params:{type: "string"},message:"must be string"}];
return false;
}
}
var valid3 = _errs17 === errors;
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
validate52.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object"}];
return false;
}
}
validate52.errors = vErrors;
return errors === 0;
}
validate52.evaluated = {"props":true,"dynamicProps":false,"dynamicItems":false};
