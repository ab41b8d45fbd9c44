#!/bin/bash
((1 + 1 == 2))
