/** Puts together the plugins that need settings, and the stand-ins. */
package dev.orrery.plugins.standard;
