/** Puts together the plugins that start processes. */
package dev.orrery.plugins.standard;
