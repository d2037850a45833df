// Generated from registry/core/manifest.schema.json by "npm run generate". Do not edit.
// @ts-nocheck
export const validateManifest: {
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
} = validate20;
const schema31 = {"$schema":"https://json-schema.org/draft/2020-12/schema","title":"Manifest","description":"What a producer attests about its trail. Readers ignore keys that they do not know.","type":"object","required":["storage_mechanism","chain_algorithm","canonical_form_version","verification_procedure_ref"],"properties":{"storage_mechanism":{"type":"string","pattern":"\\S","description":"How the store is kept append-only."},"chain_algorithm":{"type":"string","pattern":"\\S","description":"The hash function of the chain, such as `sha-256`."},"canonical_form_version":{"type":"string","pattern":"\\S","description":"The version of the canonical form, such as `audit-record-contract/1`."},"verification_procedure_ref":{"type":"string","pattern":"\\S","description":"Where to find a verifier that gives an exported trail a repeatable verdict."}}};
const pattern4 = new RegExp("\\S", "u");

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
if(data.storage_mechanism === undefined){
const err0 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "storage_mechanism"},message:"must have required property '"+"storage_mechanism"+"'"};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
if(data.chain_algorithm === undefined){
const err1 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "chain_algorithm"},message:"must have required property '"+"chain_algorithm"+"'"};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
}
if(data.canonical_form_version === undefined){
const err2 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "canonical_form_version"},message:"must have required property '"+"canonical_form_version"+"'"};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
if(data.verification_procedure_ref === undefined){
const err3 = {instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: "verification_procedure_ref"},message:"must have required property '"+"verification_procedure_ref"+"'"};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
}
if(data.storage_mechanism !== undefined){
let data0 = data.storage_mechanism;
if(typeof data0 === "string"){
if(!pattern4.test(data0)){
const err4 = {instancePath:instancePath+"/storage_mechanism",schemaPath:"#/properties/storage_mechanism/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
}
}
else {
const err5 = {instancePath:instancePath+"/storage_mechanism",schemaPath:"#/properties/storage_mechanism/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
}
}
if(data.chain_algorithm !== undefined){
let data1 = data.chain_algorithm;
if(typeof data1 === "string"){
if(!pattern4.test(data1)){
const err6 = {instancePath:instancePath+"/chain_algorithm",schemaPath:"#/properties/chain_algorithm/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err6];
}
else {
vErrors.push(err6);
}
errors++;
}
}
else {
const err7 = {instancePath:instancePath+"/chain_algorithm",schemaPath:"#/properties/chain_algorithm/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err7];
}
else {
vErrors.push(err7);
}
errors++;
}
}
if(data.canonical_form_version !== undefined){
let data2 = data.canonical_form_version;
if(typeof data2 === "string"){
if(!pattern4.test(data2)){
const err8 = {instancePath:instancePath+"/canonical_form_version",schemaPath:"#/properties/canonical_form_version/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
if(vErrors === null){
vErrors = [err8];
}
else {
vErrors.push(err8);
}
errors++;
}
}
else {
const err9 = {instancePath:instancePath+"/canonical_form_version",schemaPath:"#/properties/canonical_form_version/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err9];
}
else {
vErrors.push(err9);
}
errors++;
}
}
if(data.verification_procedure_ref !== undefined){
let data3 = data.verification_procedure_ref;
if(typeof data3 === "string"){
if(!pattern4.test(data3)){
const err10 = {instancePath:instancePath+"/verification_procedure_ref",schemaPath:"#/properties/verification_procedure_ref/pattern",keyword:"pattern",params:{pattern: "\\S"},message:"must match pattern \""+"\\S"+"\""};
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
const err11 = {instancePath:instancePath+"/verification_procedure_ref",schemaPath:"#/properties/verification_procedure_ref/type",keyword:"type",params:{type: "string"},message:"must be string"};
if(vErrors === null){
vErrors = [err11];
}
else {
vErrors.push(err11);
}
errors++;
}
}
}
else {
const err12 = {instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object"};
if(vErrors === null){
vErrors = [err12];
}
else {
vErrors.push(err12);
}
errors++;
}
validate20.errors = vErrors;
return errors === 0;
}
validate20.evaluated = {"props":{"storage_mechanism":true,"chain_algorithm":true,"canonical_form_version":true,"verification_procedure_ref":true},"dynamicProps":false,"dynamicItems":false};
