# Reads a number of rounds. Each copies a sentence backward and counts its
# vowels, a hundred times. Prints the count.
        .data
text:   .asciiz "a caller saves what it needs, and a callee gives back what it borrows"
vowels: .asciiz "aeiou"
buffer: .space 128
        .text
        .globl main
main:   li    $v0, 5
        syscall
        li    $t0, 100
        mult  $v0, $t0
        mflo  $s0
        li    $s1, 0
round:  la    $t0, text
        move  $t1, $t0
length: lbu   $t2, 0($t1)
        addiu $t1, $t1, 1
        bne   $t2, $zero, length
        addiu $t1, $t1, -1
        la    $t3, buffer
copy:   addiu $t1, $t1, -1
        lbu   $t2, 0($t1)
        sb    $t2, 0($t3)
        addiu $t3, $t3, 1
        la    $t4, vowels
search: lbu   $t5, 0($t4)
        beq   $t5, $zero, next
        addiu $t4, $t4, 1
        bne   $t5, $t2, search
        addiu $s1, $s1, 1
next:   bne   $t1, $t0, copy
        addiu $s0, $s0, -1
        bgtz  $s0, round
        move  $a0, $s1
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
