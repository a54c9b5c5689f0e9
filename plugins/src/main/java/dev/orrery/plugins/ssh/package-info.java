/** Workspaces on other machines, over SSH. */
package dev.orrery.plugins.ssh;
