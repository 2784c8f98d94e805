// The inspector serves this package as viz.js, if it was built with it.
export * from '@viz-js/viz';
