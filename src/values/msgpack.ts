import { Decoder, Encoder, ExtData } from "@msgpack/msgpack";
import { convert } from "./convert.js";
import { ExactNumber, fromBigInt, parseNumber } from "./number.js";
import { throwProblem } from "./path.js";
import { isPlainRecord } from "./plain.js";
import { getOwn, mapRecord, setOwn } from "./record.js";
import { checkDepth, describeType, innerType, maxDepth, parseType, type Type } from "./type.js";
import { Unknown } from "./unknown.js";
import { Dynamic, isFields, isValues, type Value } from "./value.js";

const unknownOnTheWire = new ExtData(0, Uint8Array.of(0));
// Every extension means unknown. Its refinements are dropped, which is always allowed.
const extensionCodec = {
  tryToEncode: (object: unknown): ExtData | null => (object === Unknown ? unknownOnTheWire : null),
  decode: (): Unknown => Unknown,
};

// Strings are decoded here, because the library drops a byte order mark that Terraform expects back.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

// The library refuses the key "__proto__". No real key can collide with this stand-in, as it is not UTF-8.
const protoStandIn = "\ud800__proto__";
const keyDecoder = {
  canBeCached: (): boolean => true,
  decode(bytes: Uint8Array, start: number, length: number): string {
    const key = utf8.decode(bytes.subarray(start, start + length));
    return key === "__proto__" ? protoStandIn : key;
  },
};

export function decodeMsgpack(bytes: Uint8Array, type: Type): Value {
  // The library allocates an array before reading it, so its claimed length is bounded by the input's.
  const decoder = new Decoder({
    extensionCodec,
    keyDecoder,
    rawStrings: true,
    useBigInt64: true,
    maxArrayLength: bytes.length,
  });
  return fromWire(decoder.decode(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)), type, 0);
}

function fromWire(wire: unknown, type: Type, depth: number): Value {
  if (wire === null || wire === Unknown) return wire as Value;
  checkDepth(depth);
  if (type === "string") {
    if (wire instanceof Uint8Array) return utf8.decode(wire);
  } else if (type === "bool") {
    if (typeof wire === "boolean") return wire;
  } else if (type === "number") {
    const number = wire instanceof Uint8Array ? parseNumber(utf8.decode(wire)) : wire;
    if (typeof number === "bigint") return fromBigInt(number);
    if (number instanceof ExactNumber || (typeof number === "number" && !Number.isNaN(number))) return number;
  } else if (type === "dynamic") {
    if (Array.isArray(wire) && wire[0] instanceof Uint8Array && wire.length === 2) {
      const concrete = parseType(JSON.parse(utf8.decode(wire[0])));
      return new Dynamic(concrete, fromWire(wire[1], concrete, depth + 1));
    }
  } else if (type[0] === "boxed") {
    return convert(fromWire(wire, "dynamic", depth), "dynamic", type[1], [], throwProblem);
  } else if (type[0] === "object" || type[0] === "map") {
    if (isPlainRecord(wire)) return fieldsFromWire(wire, type, depth + 1);
  } else if (Array.isArray(wire) && (type[0] !== "tuple" || type[1].length === wire.length)) {
    return wire.map((item, index) => fromWire(item, innerType(type, index), depth + 1));
  }
  throw new Error(`Terraform sent a value that is not ${describeType(type)}.`);
}

function fieldsFromWire(wire: Record<string, unknown>, type: Type, depth: number): Value {
  if (typeof type !== "string" && type[0] === "object") {
    return mapRecord(type[1], (inner, name) =>
      fromWire(getOwn(wire, name === "__proto__" ? protoStandIn : name) ?? null, inner, depth),
    );
  }
  const map: Record<string, Value> = {};
  for (const [key, item] of Object.entries(wire)) {
    setOwn(map, key === protoStandIn ? "__proto__" : key, fromWire(item, innerType(type, key), depth));
  }
  return map;
}

export function encodeMsgpack(value: Value, type: Type): Uint8Array {
  const encoder = new Encoder({ extensionCodec, useBigInt64: true, maxDepth: 2 * maxDepth + 2 });
  return encoder.encodeSharedRef(toWire(value, type));
}

function toWire(value: Value, type: Type): unknown {
  if (typeof value === "number") {
    if (Number.isSafeInteger(value)) return Math.abs(value) < 2 ** 31 ? value : BigInt(value);
    // As text, 0.1 is the number that was written, not the nearest float64 to it.
    return Number.isFinite(value) ? String(value) : value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof ExactNumber) return value.text;
  if (value instanceof Dynamic) return [typeBytes(value.type), toWire(value.value, value.type)];
  if (type[0] === "boxed") return box(value, innerType(type, 0));
  const inner = (item: Value, step: string | number): unknown => toWire(item, innerType(type, step));
  return isValues(value) ? value.map(inner) : mapRecord(value, inner);
}

function box(blocks: Value, block: Type): unknown {
  const typeOfBlock = (): Type => unboxed(block);
  if (isFields(blocks)) {
    return [typeBytes(["object", mapRecord(blocks, typeOfBlock)]), toWire(blocks, ["map", block])];
  }
  return [
    typeBytes(["tuple", isValues(blocks) ? blocks.map(typeOfBlock) : []]),
    toWire(blocks, ["list", block]),
  ];
}

function unboxed(type: Type): Type {
  if (typeof type === "string" || type[0] === "tuple") return type;
  if (type[0] === "boxed") return "dynamic";
  return type[0] === "object" ? ["object", mapRecord(type[1], unboxed)] : [type[0], unboxed(type[1])];
}

export function typeBytes(type: Type): Uint8Array {
  return Buffer.from(JSON.stringify(type));
}
