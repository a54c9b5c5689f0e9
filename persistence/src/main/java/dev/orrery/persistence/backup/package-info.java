/** A whole store as one file, which any kind of database can take back. */
package dev.orrery.persistence.backup;
