// Parameters carry no descriptions: every character of a schema is paid for in every request.
import { type TProperties, type TSchema, Type } from "typebox";

export const string = Type.String();
export const number = Type.Number();
export const boolean = Type.Boolean();
export const strings = Type.Array(string);

export const listOf = (properties: TProperties, optional: TProperties = {}): TSchema =>
  Type.Array(objectOf(properties, optional));

export function objectOf(required: TProperties, optional: TProperties = {}): TSchema {
  const rest = Object.entries(optional).map(([name, schema]) => [name, Type.Optional(schema)]);
  return Type.Object({ ...required, ...Object.fromEntries(rest) });
}
