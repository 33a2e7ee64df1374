import type { CallToolResult } from "@modelcontextprotocol/server";
import { Project, type ProjectOptions } from "@seen/config";
import type { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import type { Call, Tool, Warnings } from "./tool.ts";
import { inArguments } from "./wording.ts";

const MAX_CONSUMERS_NAMED = 50;
/** Their fixes are commands and installations. */
const FOR_THE_USER: readonly SeenError["code"][] = [
  "state_elsewhere",
  "store_moved",
  "store_too_new",
  "missing_dependency",
];

/** A first run looks the same as a mistyped name, so the agent is shown the names that it may have meant. */
async function otherConsumers(project: Project, consumer: unknown): Promise<string> {
  try {
    const others = (await project.consumers()).filter((name) => name !== consumer);
    if (others.length === 0) return "There are no other consumers.";
    const unnamed = others.splice(MAX_CONSUMERS_NAMED).length;
    const names = `${others.join(", ")}${unnamed > 0 ? ` and ${unnamed} more` : ""}`;
    return `Check that the name is not mistyped. Existing consumers: ${names}.`;
  } catch (error) {
    return `The other consumers cannot be listed: ${messageOf(error)}`;
  }
}

/** Numbers too long for JSON, which stored metadata can hold, keep their digits as strings. */
const toJson = (value: object): string =>
  JSON.stringify(value, (_, member) => (typeof member === "bigint" ? String(member) : member));

/**
 * Runs one call in a project of its own, as the CLI runs one command. So it sees the config of this moment, and
 * its warnings, even those that a tracker gives only once, are its own whatever else is running.
 */
export async function answer(
  tool: Tool,
  input: Record<string, unknown>,
  options: ProjectOptions,
): Promise<CallToolResult> {
  const warnings: Warnings = [];
  const warn: Call["warn"] = (code, text) => {
    const message = inArguments(text);
    // A claim looks at its batch twice.
    if (!warnings.some((warning) => warning.message === message)) warnings.push({ code, message });
  };
  let consumer = input.consumer;
  let project: Project | undefined;
  try {
    project = new Project({
      ...options,
      onWarning(warning) {
        consumer = warning.consumer;
        warn(warning.code, warning.message);
      },
    });
    const now = (options.now ?? Date.now)();
    const result = await tool.run(input, { project, now, warn });
    const firstRun = warnings.find(({ code }) => code === "state_initialized");
    if (firstRun) firstRun.message += ` ${await otherConsumers(project, consumer)}`;
    const text = toJson(tool.output.parse({ ...result, warnings: warnings.length > 0 ? warnings : undefined }));
    return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
  } catch (error) {
    // By name, as @seen/stories brings its own copy of the class.
    const code = error instanceof Error && error.name === "SeenError" ? (error as SeenError).code : undefined;
    const lines = [
      `error${code ? ` (${code})` : ""}: ${inArguments(messageOf(error))}`,
      ...(code === "state_missing" && project ? [await otherConsumers(project, consumer)] : []),
      ...(code && FOR_THE_USER.includes(code) ? ["No tool can mend this: give the user this message."] : []),
      tool.onFailure,
      ...warnings.map((warning) => `warning (${warning.code}): ${warning.message}`),
    ];
    return { isError: true, content: [{ type: "text", text: lines.join("\n") }] };
  } finally {
    // Writes are durable before they are acknowledged, so a failure to close does not change the answer.
    await project?.close().catch(() => {});
  }
}
