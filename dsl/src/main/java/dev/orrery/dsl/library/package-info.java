/** The built-in types: which imports they stand for, and their text in each release. */
package dev.orrery.dsl.library;
