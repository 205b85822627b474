import { Ajv } from "ajv";
import { describe, expect, it } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { starterOf } from "../../cli/commands/init.ts";
import { jsonSchemaOf } from "../../schemas/kinds/json-schema.ts";
import { KIND_NAMES, KINDS } from "../../schemas/kinds/registry.ts";
import { isRecord, withValueAt } from "../../schemas/values/path.ts";
import { aGvc, anMk8s, generic } from "../support/controlplane.ts";
import { EXAMPLE_FILES, exampleText, switchedOn } from "../support/examples.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { DOKS, read, resourceIn } from "./formats/reading.ts";

const ajv = new Ajv({ strictTypes: false, code: { optimize: false } });
const accepts = ajv.compile(jsonSchemaOf());

const WRITTEN = [
  ...EXAMPLE_FILES.filter((path) => !path.startsWith("fleet/"))
    .map((path) => [path, exampleText(path)])
    .filter(([, text]) => /^apiVersion: slipway/m.test(text!)),
  ...KIND_NAMES.map((kind) => [`the ${kind} starter`, starterOf(kind, KINDS[kind].starter.name ?? "null")]),
  ...KIND_NAMES.map((kind) => [
    `the ${kind} starter, switched on`,
    switchedOn(starterOf(kind, KINDS[kind].starter.name ?? "first")),
  ]),
] as [string, string][];

const k0s = parse(exampleText("k0s.yaml"));
const { spec: _spec, ...wrapper } = { ...k0s, specFrom: "./k0sctl.yaml" };

/** Each field of a schema by its path, with whether it is described. */
function fieldsOf(schema, path = ""): [string, boolean][] {
  if (!isRecord(schema)) return [];
  return [
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]): [string, boolean][] => [
      [`${path}.${name}`, "description" in field],
      ...fieldsOf(field, `${path}.${name}`),
    ]),
    ...[schema.items, schema.anyOf, schema.allOf].flat().flatMap((inner) => fieldsOf(inner, path)),
  ];
}
const FIELDS = Object.fromEntries(
  KIND_NAMES.map((kind) => [kind, new Map(fieldsOf(jsonSchemaOf(kind).definitions!.resource))]),
);

function pathsIn(value, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, path));
  const entries = Object.entries(isRecord(value) ? value : {});
  return entries.flatMap(([name, child]) => [`${path}.${name}`, ...pathsIn(child, `${path}.${name}`)]);
}

describe("the JSON Schema", () => {
  it.for(WRITTEN)("accepts %s, as the reader does, and describes its fields", ([, text]) => {
    const { resources, problems } = read(text);
    expect(problems).toEqual([]);
    const written = parseAllDocuments(text).map((document) => document.toJS());
    for (const document of [...written, ...resources.map(({ resource }) => resource)]) {
      expect(accepts(document), ajv.errorsText(accepts.errors)).toBe(true);
    }
    const undescribed = written.flatMap((each) =>
      pathsIn(each).filter((path) => FIELDS[each.kind]!.get(path) === false),
    );
    expect(undescribed).toEqual([]);
  });

  it("accepts a specFrom, a list of resources, and the key that names it in a JSON file", () => {
    const named = { $schema: "./.slipway.schema.json", ...parse(DOKS) };
    expect([wrapper, [k0s, aGvc()], named].map((document) => accepts(document))).toEqual([true, true, true]);
    expect(resourceIn(JSON.stringify(named))).toEqual(resourceIn(DOKS));
  });

  it.for<[string, object]>([
    ["an unknown kind", { ...aGvc(), kind: "Pod" }],
    ["a misspelt key", aDoksCluster({ nodePools: [pool("web", 1, { lables: {} })] })],
    ["another kind's field", aGvc({ region: "fra1" })],
    ["a missing field", aDoksCluster({ region: undefined })],
    ["text for a number", aDoksCluster({ nodePools: [pool("web", 1, { nodeCount: "two" })] })],
    ["a number out of range", aDoksCluster({ nodePools: [pool("web", -1)] })],
    ["a name that does not fit its pattern", aDoksCluster({}, { name: "My Cluster" })],
    ["an unknown role", withValueAt(k0s, ["spec", "hosts", 0, "role"], "boss")],
    ["a wrong key inside a union", withValueAt(k0s, ["spec", "hosts", 0, "ssh", "key"], { secret: "x" })],
    ["two providers", anMk8s({ provider: { ...generic().provider, ephemeral: { location: "x" } } })],
    ["spec together with specFrom", { ...k0s, ...wrapper }],
    ["a wrong item in a list", [aGvc(), aGvc({ region: "fra1" })]],
  ])("refuses %s, as the reader does", ([, document]) => {
    const text = JSON.stringify(document);
    expect(accepts(JSON.parse(text))).toBe(false);
    expect(read(text, { readFile: () => undefined }).problems).not.toEqual([]);
  });

  const kind = "DigitalOceanCluster";
  const heir = (spec: object) => ({ kind, extends: ["a.yaml"], metadata: { name: "a" }, spec });
  const policy = (wave: object) => ({
    apiVersion: "slipway/v1",
    kind: "RolloutPolicy",
    metadata: { name: "a" },
    spec: { waves: [wave] },
  });

  it.for<[string, object, boolean]>([
    ["a base", { kind, spec: { nodePools: [{ name: "web" }] } }, true],
    ["a base with no kind", { metadata: { labels: { env: "prod" } } }, true],
    ["a base with no hosts", { kind: "K0sCluster" }, true],
    [
      "removals",
      heir({
        ha: null,
        nodePools: [
          { name: "a", $patch: "delete" },
          { name: "b", labels: { a: null } },
        ],
      }),
      true,
    ],
    ["replacements", heir({ nodePools: [{ $patch: "replace" }, { name: "b", labels: { $patch: "replace" } }] }), true],
    ["a part with a misspelt field", heir({ nodePools: [{ name: "a", nodeCont: 1 }] }), false],
    ["a part with a wrong type", heir({ ha: "yes" }), false],
    ["a rollout policy", policy({ where: "env=prod", steps: [1, "25%"], gate: "manual" }), true],
    ["a misspelt rollout policy", policy({ sok: "1h" }), false],
  ])("judges %s", ([, document, isValid]) => {
    expect(accepts(document)).toBe(isValid);
  });

  it("of one kind refuses the others", () => {
    const acceptsGvc = ajv.compile(jsonSchemaOf("Gvc"));
    expect([acceptsGvc(aGvc()), acceptsGvc(aDoksCluster())]).toEqual([true, false]);
  });

  it.for([
    ["DigitalOceanCluster", /./],
    ["K0sCluster", /^(?!\.spec\.k0s\.config\.)/],
    ["Mk8sCluster", /^(\.\w+){1,2}$|^\.spec\.(provider|addOns)\.\w+$/],
    ["Gvc", /^(\.\w+){1,2}$/],
    ["ControlPlaneLocation", /./],
    ["ControlPlaneSecret", /./],
  ] as const)("describes the fields of a %s", ([kind, wanted]) => {
    const fields = [...FIELDS[kind]!];
    expect(fields.filter(([path, isDescribed]) => wanted.test(path) && !isDescribed)).toEqual([]);
  });
});
