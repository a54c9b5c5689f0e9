/** Plans as JSON: the stored form, and Cloudify's shape. */
package dev.orrery.dsl.json;
