/** The workflows that bring instances up and take them down. */
package dev.orrery.engine.workflow.install;
