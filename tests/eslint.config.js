import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  { files: ['tests/**', 'tools/inspector/*.js'], languageOptions: { globals: globals.node } },
  {
    files: ['tools/**'],
    rules: {
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) =>
        ({ property, message: "Users' text must stay text: build nodes with dom.js." }))],
    },
  },
];
