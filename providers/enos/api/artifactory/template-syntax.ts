// Reads the part of Go's text/template that a query needs: values, variables, pipelines, if, with and range.

export type Operand =
  | { readonly literal: string | number | boolean }
  /** `root` is ".", or a variable with its "$". */
  | { readonly root: string; readonly fields: readonly string[] }
  | { readonly call: string; readonly args: readonly Operand[] };

export interface Pipeline {
  readonly value: Operand;
  /** The variables that take the value, which is then not printed. */
  readonly targets: readonly string[];
  readonly declares: boolean;
}

export interface Block {
  readonly keyword: string;
  readonly head: Pipeline;
  readonly body: Template;
  readonly otherwise: Template;
}

export type Template = readonly (string | Pipeline | Block)[];

export const functionNames = ["and", "or", "not", "eq", "ne", "len", "index", "print", "printf"];

const quoted = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/.source;
const comment = /\/\*[\s\S]*?\*\//.source;
const action = new RegExp(`^\\{\\{(-\\s)?(?:${comment}|((?:${quoted}|[^"\`])*?))(\\s-)?\\}\\}`);
const token = new RegExp(`${quoted}|:=|-?[\\p{L}\\p{N}_$.]+|\\S`, "gu");
const maxLength = 64 * 1024;

/** Text, or the tokens of an action. */
type Piece = string | string[];

export function parseTemplate(text: string): Template {
  if (text.length > maxLength) throw new Error("it is longer than the limit of 64 KiB");
  const pieces = split(text);
  const template = parseList(pieces);
  if (pieces[0]) throw new Error(`{{ ${pieces[0][0]} }} belongs to no if, with or range`);
  return template;
}

function split(text: string): Piece[] {
  const pieces: Piece[] = [];
  let rest = text;
  for (let at = rest.indexOf("{{"); at >= 0; at = rest.indexOf("{{")) {
    const [whole, trimsBefore, inside, trimsAfter] = action.exec(rest.slice(at)) ?? [];
    if (whole === undefined) throw new Error("a {{ or a quote inside it is never closed");
    pieces.push(trimsBefore ? rest.slice(0, at).trimEnd() : rest.slice(0, at));
    if (inside !== undefined) pieces.push(inside.match(token) ?? []);
    rest = rest.slice(at + whole.length);
    if (trimsAfter) rest = rest.trimStart();
  }
  return [...pieces, rest];
}

/** Takes pieces up to an `else` or `end`, which it leaves. */
function parseList(pieces: Piece[]): Template {
  const nodes: Template[number][] = [];
  for (let piece = pieces[0]; piece !== undefined; piece = pieces[0]) {
    if (typeof piece !== "string" && (piece[0] === "else" || piece[0] === "end")) break;
    pieces.shift();
    if (typeof piece === "string") nodes.push(piece);
    else
      nodes.push(/^(if|with|range)$/.test(piece[0] ?? "") ? parseBlock(piece, pieces) : parsePipeline(piece));
  }
  return nodes;
}

function parseBlock([keyword = "", ...tokens]: string[], pieces: Piece[]): Block {
  const opened = { keyword, head: parsePipeline(tokens), body: parseList(pieces) };
  let closer = pieces.shift();
  let otherwise: Template = [];
  if (Array.isArray(closer) && closer[0] === "else") {
    if (/^(if|with)$/.test(closer[1] ?? ""))
      return { ...opened, otherwise: [parseBlock(closer.slice(1), pieces)] };
    otherwise = parseList(pieces);
    closer = pieces.shift();
  }
  if (String(closer) !== "end") throw new Error(`{{ ${keyword} }} has no {{ end }}`);
  return { ...opened, otherwise };
}

function parsePipeline(tokens: string[]): Pipeline {
  const sign = tokens.findIndex((one) => one === ":=" || one === "=");
  const rest = tokens.slice(sign + 1);
  const value = parseCommands(rest);
  if (rest.length > 0) throw new Error("a ) is never opened");
  const targets = tokens.slice(0, Math.max(sign, 0)).filter((one) => one !== ",");
  if (targets.some((one) => !/^\$\w+$/.test(one))) throw new Error("only a variable can be given a value");
  return { value, targets, declares: tokens[sign] === ":=" };
}

/** Takes tokens up to a closing parenthesis. Each command's value is the last argument of the next. */
function parseCommands(tokens: string[], piped: Operand[] = []): Operand {
  const call = functionNames.includes(tokens[0] ?? "") ? tokens.shift() : undefined;
  const args: Operand[] = [];
  while (tokens.length > 0 && tokens[0] !== "|" && tokens[0] !== ")") args.push(parseOperand(tokens));
  args.push(...piped);
  const value = call ? { call, args } : args[0];
  if (!value) throw new Error("an action has no value");
  if (!call && args.length > 1) throw new Error("only a function takes arguments");
  return tokens[0] === "|" && tokens.shift() ? parseCommands(tokens, [value]) : value;
}

function parseOperand(tokens: string[]): Operand {
  const word = tokens.shift() ?? "";
  if (word === "(") {
    const inner = parseCommands(tokens);
    if (tokens.shift() !== ")") throw new Error("a ( is never closed");
    return inner;
  }
  if (word.startsWith('"')) return { literal: String(JSON.parse(word)) };
  if (word.startsWith("`")) return { literal: word.slice(1, -1) };
  if (/^-?\d+$/.test(word)) return { literal: Number(word) };
  if (word === "true" || word === "false") return { literal: word === "true" };
  if (!/^[.$]/.test(word)) {
    throw new Error(`"${word}" is not supported. The functions are ${functionNames.join(", ")}`);
  }
  const [root, ...fields] = word.split(".");
  return { root: root || ".", fields: fields.filter(Boolean) };
}
