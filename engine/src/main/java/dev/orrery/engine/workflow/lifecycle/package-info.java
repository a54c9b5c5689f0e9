/** What the built-in workflows make their schedules from: an instance's steps, and their order. */
package dev.orrery.engine.workflow.lifecycle;
