"""`pepper-app finetune`, `import-model` and `export`: from a set of models, to a better or another one."""
