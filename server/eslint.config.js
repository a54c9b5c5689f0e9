import js from '@eslint/js';
import globals from 'globals';

export default [
  {ignores: ['target']},
  js.configs.recommended,
  {
    languageOptions: {globals: {...globals.browser, dagre: 'readonly', JSZip: 'readonly'}},
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      // Users' text reaches the page only through lit-html, which keeps it text.
      'no-restricted-properties': ['error', {property: 'innerHTML'}, {property: 'outerHTML'}, {property: 'insertAdjacentHTML'}],
    },
  },
];
