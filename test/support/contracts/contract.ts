import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import * as z from "zod";
import type { TrafficMessage } from "../../../local/simulators/http.ts";
import { parseJson } from "../../../schemas/values/json.ts";
import { type Body, type Document, type Operation, type Parameter, resolve, type Schema } from "./openapi.ts";
import { type Direction, strictSchema } from "./strict-schema.ts";

const JSON_TYPE = "application/json";

/** Checks messages against an OpenAPI document. A schema is compiled when a message first needs it. */
export class Contract {
  private readonly ajv = new Ajv({
    allErrors: true,
    $data: true,
    // OpenAPI has keywords of its own, and patterns that are invalid in Unicode mode.
    strict: false,
    unicodeRegExp: false,
    validateSchema: false,
    formats: { cidr: (text: string) => z.cidrv4().safeParse(text).success, decimal: /^\d+(\.\d+)?$/ },
  });
  private readonly validators = {
    request: new Map<Schema, ValidateFunction>(),
    reply: new Map<Schema, ValidateFunction>(),
  };
  private readonly routes: { pattern: RegExp; operations: Record<string, Operation> }[];

  constructor(private readonly document: Document) {
    formats.default(this.ajv);
    this.routes = Object.entries(document.paths).map(([template, operations]) => ({
      pattern: new RegExp(`^${template.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
      operations,
    }));
  }

  /** One line for each way in which the message breaks the contract. */
  violations(message: TrafficMessage): string[] {
    const subject = message.kind === "request" ? "request" : `reply ${message.status} to`;
    return this.problems(message).map((problem) => `${subject} ${message.method} ${message.path}: ${problem}`);
  }

  private problems(message: TrafficMessage): string[] {
    const { pathname, searchParams } = new URL(`http://127.0.0.1${message.path}`);
    const route = this.routes.find(({ pattern }) => pattern.test(pathname));
    const operation = route?.operations[message.method.toLowerCase()];
    if (!route || !operation) return message.kind === "request" ? ["there is no such operation"] : [];
    if (message.kind === "reply") return this.checkReply(operation, message.status, message.body);

    const inPath = Object.entries(route.pattern.exec(pathname)?.groups ?? {});
    const isMislabelled = message.body !== undefined && message.contentType?.split(";")[0] !== JSON_TYPE;
    return [
      ...this.checkParameters(
        operation,
        "path",
        inPath.map(([name, text]) => [name, decodeURIComponent(text)]),
      ),
      ...this.checkParameters(operation, "query", [...searchParams]),
      ...(isMislabelled ? [`the content type must be ${JSON_TYPE}`] : []),
      ...this.checkBody(operation.requestBody ?? {}, message.body, "request"),
    ];
  }

  private checkParameters(operation: Operation, place: string, given: [name: string, text: string][]): string[] {
    const declared = (operation.parameters ?? [])
      .map((parameter) => resolve<Parameter>(this.document, parameter))
      .filter((parameter) => parameter.in === place);
    const missing = declared.filter(({ name, required }) => required && !given.some(([other]) => other === name));
    return [
      ...missing.map(({ name }) => `${place}/${name} is required`),
      ...given.flatMap(([name, text]) => {
        const schema = declared.find((parameter) => parameter.name === name)?.schema;
        if (!schema) return `${place}/${name} is unknown`;
        // A list's parameter is repeated, once for each item.
        const item = schema.items ?? schema;
        const value = ["integer", "boolean"].includes(String(item.type)) ? (parseJson(text) ?? text) : text;
        return this.validate(item, value, "request", `${place}/${name}`);
      }),
    ];
  }

  private checkReply({ responses }: Operation, status: number, body: unknown): string[] {
    // The default reply describes failures only.
    const declared =
      responses[status] ??
      (status >= 400 ? (responses[`${Math.floor(status / 100)}xx`] ?? responses.default) : undefined);
    if (!declared) return ["the status is not declared"];
    const { content } = resolve<Body>(this.document, declared);
    return this.checkBody({ content, required: content !== undefined }, body, "reply");
  }

  private checkBody({ content, required }: Body, body: unknown, direction: Direction): string[] {
    if (body === undefined) return required ? ["body is required"] : [];
    if (!content) return ["body is not expected"];
    const schema = content[JSON_TYPE]?.schema;
    if (schema) return this.validate(schema, body, direction, "body");
    return typeof body === "string" ? [] : ["body must be text"];
  }

  private validate(schema: Schema, value: unknown, direction: Direction, label: string): string[] {
    const compiled = this.validators[direction];
    const validate = compiled.get(schema) ?? this.ajv.compile(strictSchema(this.document, schema, direction));
    compiled.set(schema, validate);
    return problemsWith(validate, value, label);
  }
}

export function problemsWith(validate: ValidateFunction, value: unknown, label: string): string[] {
  const errors = validate(value) ? [] : (validate.errors ?? []);
  // A failed `if` only repeats the error of its branch.
  return errors.filter(({ keyword }) => keyword !== "if").map((error) => label + describe(error));
}

function describe({ keyword, instancePath, params, message }: ErrorObject): string {
  if (keyword === "additionalProperties") return `${instancePath}/${params.additionalProperty} is unknown`;
  return `${instancePath} ${keyword === "false schema" ? "is read-only" : message}`;
}
