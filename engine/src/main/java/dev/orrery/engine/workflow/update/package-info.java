/** The workflow that moves a deployment to another blueprint or other inputs, and its preview. */
package dev.orrery.engine.workflow.update;
