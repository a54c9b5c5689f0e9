/** The data folder, and the H2 database in it. */
package dev.orrery.persistence.folder;
