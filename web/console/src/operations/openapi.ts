/** The parts of an OpenAPI description that the reference shows. */
export interface Description {
  tags: { name: string; description?: string }[];
  paths: Record<string, Partial<Record<Method, Operation>> & { parameters?: Parameter[] }>;
  components: Record<string, Record<string, unknown>>;
}

const methods = ["get", "post", "put", "delete"] as const;
export type Method = (typeof methods)[number];

interface Referring {
  $ref?: string;
  description?: string;
}

export interface Schema extends Referring {
  type?: string;
  format?: string;
  nullable?: boolean;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  allOf?: Schema[];
  oneOf?: Schema[];
}

export interface Parameter extends Referring {
  name: string;
  in: string;
  schema: Schema;
}

export interface Body extends Referring {
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  tags: string[];
  summary: string;
  description?: string;
  "x-complexity": string;
  parameters?: Parameter[];
  requestBody?: Body;
  responses: Record<string, Body>;
}

export interface Endpoint extends Operation {
  method: Method;
  path: string;
  parameters: Parameter[];
}

export function resolve<T extends Referring>(api: Description, node: T): T {
  const [, , kind = "", name = ""] = node.$ref?.split("/") ?? [];
  return node.$ref ? resolve(api, api.components[kind]?.[name] as T) : node;
}

export function endpointsOf(api: Description): Endpoint[] {
  return Object.entries(api.paths).flatMap(([path, item]) =>
    methods.flatMap((method) => {
      const operation = item[method];
      const parameters = [...(item.parameters ?? []), ...(operation?.parameters ?? [])].map((parameter) =>
        resolve(api, parameter),
      );
      return operation ? [{ ...operation, method, path, parameters }] : [];
    }),
  );
}

/** Writes a schema in the manner of a TypeScript type. */
export function outline(api: Description, given: Schema, margin = ""): string {
  const { type = "any", format, nullable, enum: values, properties, required = [], items, allOf, oneOf } = resolve(api, given);
  const inner = margin + "  ";
  let text = format?.startsWith("date") ? format : type;
  const alternatives = oneOf ?? allOf;
  if (values) text = values.map((value) => JSON.stringify(value)).join(" | ");
  else if (alternatives) text = alternatives.map((schema) => outline(api, schema, margin)).join(" | ");
  else if (items) text = `[${outline(api, items, margin)}]`;
  else if (properties) {
    const lines = Object.entries(properties).map(
      ([name, schema]) => `${inner}${name}${required.includes(name) ? "" : "?"}: ${outline(api, schema, inner)}\n`,
    );
    text = `{\n${lines.join("")}${margin}}`;
  }
  return nullable ? `${text} | null` : text;
}
