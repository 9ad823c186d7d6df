// The layer rule. docs/architecture.md explains the layers.

/** Each may import only those before it. */
const ENGINE_LAYERS = [
  'base',
  'variant',
  'data',
  'profile',
  'query',
  'io',
  'formats',
  'tables',
  'scan',
  'summaries',
  'hand-off',
  'export',
  'load',
  'advice',
];

/** What the interface may run, beyond types: value text, and the vocabularies that it puts into words. */
const SHARED_WITH_UI = [
  'base/(failure|search|bytes|collections|optimisations|text-options|text-checks|quantities)',
  'variant/[^/]+',
  'data/(types|vector|scalar|scalar-text|text|delimited|row-ranges|calendar|blob-reference|variant/node)',
  'profile/(evidence|funnel|trace)',
  'io/(address|folders/file-tree|url-patterns|check/steps)',
  'formats/description',
  'query/(sql/tokens|keys)',
  'advice/saving-text',
  'tables/(file-set/matching|outline/health|outline/insides|outline/version-stack)',
  'export/saved/signature',
];

/** @type {import('dependency-cruiser').IConfiguration} */
export default {
  forbidden: [
    ...ENGINE_LAYERS.slice(0, -1).map((layer, index) => ({
      name: `${layer}-imports-only-lower-layers`,
      severity: 'error',
      from: { path: `^src/engine/${layer}/` },
      to: { path: `^src/engine/(${ENGINE_LAYERS.slice(index + 1).join('|')})/` },
    })),
    {
      name: 'engine-stands-alone',
      severity: 'error',
      from: { path: '^src/engine/' },
      to: { path: '^src/(?!engine/)|node_modules/(react|comlink|@tanstack)' },
    },
    {
      name: 'node-only-where-it-runs',
      severity: 'error',
      from: { path: '^src/(?!cli/|node/)' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'the-disk-only-under-node',
      severity: 'error',
      from: { path: '^src/(?!cli/|node/|library/node\\.ts)' },
      to: { path: '^src/node/' },
    },
    {
      name: 'formats-only-through-the-registry',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/engine/formats/(registry\\.ts|[^/]+/)' },
      to: { path: '^src/engine/formats/[^/]+/' },
    },
    {
      name: 'ui-reaches-the-engine-through-the-worker',
      severity: 'error',
      from: { path: '^src/ui/' },
      to: {
        path: '^src/engine/',
        pathNot: `^src/engine/(${SHARED_WITH_UI.join('|')})\\.ts$`,
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'nothing-imports-the-ui',
      severity: 'error',
      from: { path: '^src/(cli|node|library|worker)/' },
      to: { path: '^src/ui/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    exclude: { path: '\\.test\\.ts$|^src/testing/' },
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
