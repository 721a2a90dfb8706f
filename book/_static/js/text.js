// Words with $TeX$ in them, as HTML. Whatever is not TeX stays text.
import katex from "katex";

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const CACHE_SIZE = 2000;
const typeset = new Map();

export const escape = (text) => String(text).replace(/[&<>"]/g, (symbol) => ENTITIES[symbol]);

export function math(tex, output = "htmlAndMathml") {
  const key = output + tex;
  if (!typeset.has(key)) {
    if (typeset.size > CACHE_SIZE) typeset.clear();
    typeset.set(key, katex.renderToString(tex, { throwOnError: false, output }));
  }
  return typeset.get(key);
}

export const rich = (text, output) =>
  text
    .split(/\$([^$]*)\$/)
    .map((piece, index) => (index % 2 ? math(piece, output) : escape(piece).replaceAll("\n", "<br>")))
    .join("");

// Screen readers get a picture's description in place of its labels, so these need no MathML.
export const label = (text) => rich(text, "html");

// Roughly how many letters wide the text is once typeset.
export const letters = (text) => text.replace(/\\[a-zA-Z]+/g, "x").replace(/[$_^{}]/g, "").length;
