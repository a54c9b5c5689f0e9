// The server gives the library's own module under this name.
export * from 'lit-html';
