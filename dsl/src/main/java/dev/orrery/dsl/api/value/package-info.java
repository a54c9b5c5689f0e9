/** Users' own values: properties, inputs, outputs and runtime properties. */
package dev.orrery.dsl.api.value;
