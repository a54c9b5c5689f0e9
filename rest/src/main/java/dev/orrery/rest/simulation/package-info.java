/** Simulations of stored deployments and blueprints. */
package dev.orrery.rest.simulation;
