/** People's Python plugins, and the {@code cloudify} package that all their Python imports. */
package dev.orrery.plugins.python;
