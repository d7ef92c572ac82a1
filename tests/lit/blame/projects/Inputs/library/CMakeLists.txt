cmake_minimum_required(VERSION 3.20)
project(library C)
add_library(library STATIC flip.c other/flip.c sum.c table.c)
