/** What a workflow implements. The built-in workflows use nothing else. */
package dev.orrery.spi.workflow;
