/** The workflows that find out how instances are doing, and repair them. */
package dev.orrery.engine.workflow.health;
