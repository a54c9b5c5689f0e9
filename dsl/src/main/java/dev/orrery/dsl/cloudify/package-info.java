/** Cloudify's DSL, from files to a plan. {@code CloudifyFrontEnd} lists the passes. */
package dev.orrery.dsl.cloudify;
