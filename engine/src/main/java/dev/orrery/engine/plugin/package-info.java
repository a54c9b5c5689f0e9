/** What the engine keeps for plugins: their code, their context and their keepsakes. */
package dev.orrery.engine.plugin;
