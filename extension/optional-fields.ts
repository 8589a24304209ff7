// Pi's Codex provider declares tools with `strict: null`, which the service takes to mean that every field is required.
// The model then invents values, and a filler such as `hidden: false` cannot be told from a wish.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type JsonSchema, withNullableOptionals } from "../tools/json-schema.js";
import { isRecord } from "../tools/objects.js";

/**
 * Declares our tools in such a request as not strict, and lets `null` say "not set" should the fields be required all
 * the same. It goes by the request, so it follows a change of model, and other providers' prompts do not grow.
 */
export function keepFieldsOptional(pi: ExtensionAPI, isOurs: (name: string) => boolean): void {
  pi.on("before_provider_request", ({ payload }) => {
    if (!isRecord(payload)) return;
    // Tools are declared at the top of the request, or in items of its input.
    const holders = [payload, ...recordsIn(payload.input)];
    for (const tool of holders.flatMap((holder) => recordsIn(holder.tools))) {
      if (tool.strict !== null || !isOurs(String(tool.name))) continue;
      tool.strict = false;
      tool.parameters = withNullableOptionals(tool.parameters as JsonSchema);
    }
  });
}

const recordsIn = (list: unknown) => (Array.isArray(list) ? list.filter(isRecord) : []);
