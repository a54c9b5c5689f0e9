/** Pages of deployments, executions, nodes, instances and events. */
package dev.orrery.api.list;
