/** Loads plugins and workflows from the jars that the settings name. */
package dev.orrery.engine.extension;
