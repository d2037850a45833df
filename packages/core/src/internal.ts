export { printable, quote, unicodeEscape } from "./printable.js";
