import {
  Composer,
  type CST,
  type Document,
  type DocumentOptions,
  Lexer,
  LineCounter,
  type ParseOptions,
  Parser,
  type SchemaOptions,
  type YAMLError,
} from "yaml";

export const maxYamlDepth = 100;
/** A key with its value and the spaces around them makes about eight. */
const maxTokens = 300_000;

export const tooDeep = (): Error => new Error(`it is nested more than ${maxYamlDepth} levels deep`);

export interface YamlStream {
  readonly documents: Document[];
  /** An error that gives a position but never the text, which may be secret. */
  invalid(problem: string, offset?: number): Error;
}

/** Parses YAML within limits. A message starts with "it", for the caller to say what was being read. */
export function parseYamlStream(
  text: string,
  options: ParseOptions & DocumentOptions & SchemaOptions = {},
): YamlStream {
  const lines = new LineCounter();
  const invalid = (problem: string, offset = 0): Error =>
    new Error(`it is not valid YAML: ${problem} on line ${lines.linePos(offset).line}`);
  const composer = new Composer({ merge: true, logLevel: "silent", ...options });
  const documents = [...composer.compose(tokensOf(text, lines))];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw invalid(causeOf(error), error.pos[0]);
  return { documents, invalid };
}

/** In words of our own, since the library's may quote the text. */
function causeOf({ code, message }: YAMLError): string {
  const indented = "is not closed, or is indented no deeper than its key,";
  if (/^Flow (map|sequence) in block collection/.test(message))
    return `a list in [ ] or a mapping in { } ${indented}`;
  if (/^Missing closing .quote/.test(message)) return `a quoted text ${indented}`;
  if (code === "BLOCK_AS_IMPLICIT_KEY")
    return 'a value with ": " in it has no quotes, or a key is indented too far,';
  return code.toLowerCase().replaceAll("_", " ");
}

/** The library keeps some hundred bytes for each token, so the limits cannot wait until it has finished. */
function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document, and the scalar being read.
    if (parser.stack.length > maxYamlDepth + 2) throw tooDeep();
    if (++count > maxTokens) throw new Error(`it has more than the limit of ${maxTokens} YAML tokens`);
  }
  yield* parser.end();
}
