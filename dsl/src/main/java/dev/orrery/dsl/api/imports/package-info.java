/** Where the compiler finds imports, and the copies that it keeps of them. */
package dev.orrery.dsl.api.imports;
