/** Cloudify's fabric plugin, in the spellings of 1.2 and of 2.x. */
package dev.orrery.plugins.fabric;
