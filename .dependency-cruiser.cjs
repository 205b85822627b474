/** What each top folder may import of the others. A folder's own files, and packages, are always allowed. */
const MAY_IMPORT = {
  schemas: [],
  lambdas: ["schemas"],
  "state-machines": ["schemas"],
  client: ["schemas", "local"],
  cli: ["client", "schemas", "local"],
  cdk: ["client", "state-machines", "schemas"],
  local: ["lambdas", "state-machines", "schemas"],
};

const rule = (name, from, to) => ({ name, severity: "error", from: { path: from }, to });

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, others]) =>
      rule(`${folder}-imports`, `^${folder}/`, {
        path: `^(${[...Object.keys(MAY_IMPORT), "console", "scripts", "test"].join("|")})/`,
        pathNot: `^(${[folder, ...others].join("|")})/`,
      }),
    ),
    rule("client-only-attaches-to-the-embedded-service", "^client/", {
      path: "^local/(?!embedded/(attach|home)[.]ts$)",
    }),
    rule("engine-knows-only-its-ports", "^lambdas/engine/", { path: "^lambdas/(?!engine/)|@aws-sdk/" }),
    rule("no-provider-imports-another", "^lambdas/providers/([^/]+)/", {
      path: "^lambdas/",
      pathNot: "^lambdas/(engine|vendors|providers/$1)/",
    }),
    rule("cluster-features-know-no-provider", "^lambdas/clusters/", {
      path: "^lambdas/(?!engine/|vendors/|clusters/)",
    }),
    rule("vendors-know-no-provider", "^lambdas/vendors/", { path: "^lambdas/(?!engine/|vendors/)" }),
    rule("schemas-do-no-io", "^schemas/", { dependencyTypes: ["core"], pathNot: "^(crypto|net|path)$" }),
  ],
  options: {
    // dependency-cruiser cannot load TypeScript 7, which has no JavaScript API. Its swc parser reads no JSX,
    // so the console's rule is in console/types-only.grit.
    parser: "swc",
    doNotFollow: "node_modules",
    enhancedResolveOptions: {
      extensions: [".ts", ".tsx", ".js"],
      exportsFields: ["exports"],
      conditionNames: ["import", "node"],
    },
  },
};
