// The schemas carry no descriptions, because every character of a tool's parameters is paid for in every request.

/**
 * @typedef {object} JsonSchema
 * @property {string | string[]} type
 * @property {(string | null)[]} [enum]
 * @property {JsonSchema} [items]
 * @property {string[]} [required]
 * @property {Record<string, JsonSchema>} [properties]
 */

export const string = { type: "string" };
export const number = { type: "number" };
export const boolean = { type: "boolean" };
export const strings = arrayOf(string);

/**
 * @param {string[]} choices
 * @returns {JsonSchema}
 */
export const enumOf = (choices) => ({ type: "string", enum: choices });

/**
 * @param {JsonSchema} items
 * @returns {JsonSchema}
 */
export function arrayOf(items) {
  return { type: "array", items };
}

/**
 * @param {Record<string, JsonSchema>} required
 * @param {Record<string, JsonSchema>} [optional]
 * @returns {JsonSchema}
 */
export function objectOf(required, optional = {}) {
  const names = Object.keys(required);
  const properties = { ...required, ...optional };
  return names.length > 0 ? { type: "object", required: names, properties } : { type: "object", properties };
}

/**
 * A copy in which every optional property also takes `null`, for a model that must fill in every field.
 * @param {JsonSchema} schema
 * @returns {JsonSchema}
 */
export function withNullableOptionals(schema) {
  const { items, properties, required = [] } = schema;
  if (items) return { ...schema, items: withNullableOptionals(items) };
  if (!properties) return schema;
  const entries = Object.entries(properties).map(([name, property]) => {
    const converted = withNullableOptionals(property);
    return [name, required.includes(name) ? converted : orNull(converted)];
  });
  return { ...schema, properties: Object.fromEntries(entries) };
}

/**
 * @param {JsonSchema} schema
 * @returns {JsonSchema}
 */
function orNull(schema) {
  const nullable = { ...schema, type: [schema.type, "null"].flat() };
  return schema.enum ? { ...nullable, enum: [...schema.enum, null] } : nullable;
}
