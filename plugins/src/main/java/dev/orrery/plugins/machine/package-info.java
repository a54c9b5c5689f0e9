/** Where an operation's processes run: on this machine, or on a host in place of its agent. */
package dev.orrery.plugins.machine;
