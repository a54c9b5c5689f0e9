/** Runs what TOSCA templates compile to: scripts, playbooks and imperative workflows. */
package dev.orrery.plugins.tosca;
