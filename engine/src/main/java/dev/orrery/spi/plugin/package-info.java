/** What a plugin implements, and what it is given to run an operation. */
package dev.orrery.spi.plugin;
