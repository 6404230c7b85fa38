// Splits configuration into tokens that remember their place, so that an edit can leave every other
// byte alone. It checks nothing: the CLI reads the same text, and reports what is wrong with it.

export interface Token {
  /** A "break" is a comma, or in native syntax the end of a line. A "group" is anything in brackets. */
  kind: "word" | "string" | "group" | "break" | "other";
  start: number;
  end: number;
  /** The tokens between a group's brackets, or in the interpolations of a string or heredoc. */
  inner: Token[];
}

// Text is held as Latin-1, one character for each byte, so a byte order mark is three.
const ignored = /(?:\xef\xbb\xbf|[ \t\r]+|(?:#|\/\/)[^\n]*|\/\*[\s\S]*?\*\/)+/y;
const word = /[\w\x80-\xff][\w\x80-\xff-]*/y;
const heredoc = /<<-?([\w\x80-\xff-]+)\r?(?=\n)/y;
const jsonString = /"(?:[^"\\]|\\.)*"/y;

export function tokenize(text: string, json: boolean): Token[] {
  let at = 0;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  }

  function template(end: RegExp, literal: RegExp): Token[] {
    const inner: Token[] = [];
    while (at < text.length && !take(end)) {
      if (take(literal)) continue;
      if (take(/[$%]\{/y)) inner.push(...sequence());
      else at++;
    }
    return inner;
  }

  function next(): Pick<Token, "kind"> & Partial<Token> {
    if (take(word)) return { kind: "word" };
    if (take(/[{[(]/y)) return { kind: "group", inner: sequence() };
    if (take(/[,\n]/y)) return { kind: "break" };
    if (json && take(jsonString)) return { kind: "string" };
    if (take(/"/y)) return { kind: "string", inner: template(/"/y, /\\.|\$\$\{|%%\{/y) };
    const marker = take(heredoc)?.[1];
    if (!marker) at++;
    const end = marker && new RegExp(`\\n[ \\t]*${marker}[ \\t]*(?=\\r?\\n|$)`, "y");
    return { kind: "other", inner: end ? template(end, /\$\$\{|%%\{/y) : [] };
  }

  /** Reads up to and including the bracket that closes the one just read. */
  function sequence(): Token[] {
    const tokens: Token[] = [];
    for (;;) {
      take(json ? /(?:\xef\xbb\xbf|\s)+/y : ignored);
      if (at >= text.length || take(/[}\])]/y)) return tokens;
      const start = at;
      tokens.push({ inner: [], ...next(), start, end: at });
    }
  }

  return sequence();
}
